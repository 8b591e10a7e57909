"""The examples in the docs and the docstrings."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

import mazefast

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONAL = ("dask.distributed", "mazelib")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, missing = re.findall(r"```python\n(>>>.*?)```", page.read_text("utf-8"), re.DOTALL), []
    for module in OPTIONAL:
        try:
            importlib.import_module(module)
        except ImportError:
            missing += [block for block in blocks if f"from {module} import" in block]
    text = "".join(block for block in blocks if block not in missing)
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0))
    assert result.attempted and not result.failed
    if missing:
        pytest.skip(f"{len(missing)} of its examples needs the dependency group 'integration'")


@pytest.mark.parametrize("name", ["solve", "generate", "parse", "Maze"])
def test_docstrings(name):
    test = doctest.DocTestParser().get_doctest(getattr(mazefast, name).__doc__, vars(mazefast).copy(), name, None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


@pytest.mark.once
def test_every_public_name_is_on_the_interface_page():
    page = (ROOT / "docs" / "interface.md").read_text("utf-8")
    members = [name for kind in (mazefast.Maze, mazefast.Solution, mazefast.Field) for name in dir(kind)]
    assert [name for name in mazefast.__all__ + members if name[0] != "_" and not re.search(rf"\b{name}\b", page)] == []
