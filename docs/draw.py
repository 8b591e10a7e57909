"""Draws the manual's pictures again, by running each page's examples and keeping the files that the page shows."""

import contextlib
import doctest
import re
import shutil
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent


def draw(page: Path) -> None:
    text = page.read_text("utf-8")
    if ">>>" in text and (names := re.findall(r"\]\(pictures/(.+?)\)", text)):
        examples = "".join(re.findall(r"```python\n(>>>.*?)```", text, re.DOTALL))
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            doctest.DebugRunner().run(doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0))
            for name in names:
                shutil.copy(name, DOCS / "pictures")


if __name__ == "__main__":
    for each in sorted(DOCS.glob("*.md")):
        draw(each)
