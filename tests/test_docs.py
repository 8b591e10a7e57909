"""The examples in the docs and the docstrings."""

import doctest
import importlib.util
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._generate.mazes import GENERATORS
from mazefast._grid.methods import METHODS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTIONAL = {
    "dask.distributed": "from dask",
    "matplotlib": "from matplotlib",
    "mazelib": "from mazelib",
    "pyvrp": r"pyvrp",
    "rioxarray": r"\b(land|geo|travel|rasterio|walker)\b",
    "reportlab": r"\.pdf",
}  # and what needs each


def run_commands(page):
    """Each line of a shell block that begins with the command, beside stand-ins for the reader's own files."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    mazefast.save("photo.png", mazefast.generate(9, 9, seed=1), style="lines")
    Image.open("photo.png").convert("RGB").save("photo.jpg", quality=95)
    Image.fromarray(np.hypot(*(np.indices((50, 50)) - 25)) > 24).save("heart.png")
    mazefast.save("arena.map", mazefast.Maze(np.zeros((4, 4))))
    Path("arena.scen").write_text("version 1\n" + "".join(f"0 arena.map 4 4 0 {y} 3 {y} 3\n" for y in (0, 3)))
    for line in re.findall(r"^(?:mazefast|printf) .*", blocks.replace("\\\n", ""), re.MULTILINE):
        if line.startswith("mazefast edit"):
            continue  # It runs until Ctrl-C, and has tests of its own.
        if ".pdf" not in line or importlib.util.find_spec("reportlab"):
            script = f'mazefast() {{ "{sys.executable}" -m mazefast "$@"; }}; {line}'
            subprocess.run(script, shell=True, check=True, env=os.environ | {"BROWSER": "true"})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text("utf-8")], ids=lambda page: page.name
)
@pytest.mark.once
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, missing = re.findall(r"```python\n(>>>.*?)```", page.read_text("utf-8"), re.DOTALL), []
    for module in OPTIONAL:
        try:
            importlib.import_module(module)
        except ImportError:
            missing += [block for block in blocks if re.search(OPTIONAL[module], block)]
    text = "".join(block for block in blocks if block not in missing)
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0))
    assert result.attempted or set(missing) == set(blocks)
    assert not result.failed
    shown = re.findall(r"\]\(pictures/(.+?)\)", page.read_text("utf-8"))
    assert missing or [name for name in shown if not Path(name).exists()] == []
    if not missing and os.name == "posix":
        run_commands(page)
    if missing:
        pytest.skip(f"{len(missing)} of its examples needs the extra 'all' or the dependency group 'integration'")


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.once
def test_the_page_of_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_commands(ROOT / "docs/command.md")
    written = re.findall(r"-o (\w+\.(?:png|svg|html))", (ROOT / "docs/command.md").read_text())
    assert written
    assert [name for name in written if not Path(name).exists()] == []


def public_objects():
    for module, name in ((home, name) for home in (mazefast, mazefast.rules, mazefast.geo) for name in home.__all__):
        if callable(each := getattr(module, name)):
            yield name, each
            members = vars(each).items() if isinstance(each, type) else ()
            yield from ((f"{name}.{key}", member) for key, member in members if key[0] != "_" and callable(member))


@pytest.mark.parametrize(("name", "each"), list(public_objects()), ids=dict(public_objects()))
def test_docstrings_describe_each_parameter_and_run(name, each, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(each)
    if "import xarray" in text:
        pytest.importorskip("rioxarray")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(
            text, {each: getattr(mazefast, each) for each in mazefast.__all__}, name, None, 0
        )
    )
    assert result.attempted
    assert not result.failed
    if inspect.isfunction(each) or name in ("Maze", "Frame"):
        assert "numpy._typing" not in str(inspect.signature(each))  # help() would spell out ArrayLike, for ten lines
        headings = re.findall(r"^([\w, ]+?)(?: :.*)?\n    \S", text.partition("Parameters\n---")[2], re.MULTILINE)
        assert set(inspect.signature(each).parameters) - {"self"} <= set(", ".join(headings).split(", "))


@pytest.mark.once
def test_every_public_name_is_in_the_reference():
    listed = re.findall(
        r"^\.\. (?:auto\w+|data):: (?:mazefast\.)?(\w+)", (ROOT / "docs/reference.md").read_text(), re.M
    )
    assert sorted(listed) == sorted(mazefast.__all__)


@pytest.mark.once
def test_every_method_is_described():
    for names, function in ((METHODS, mazefast.solve), (GENERATORS, mazefast.generate)):
        assert [name for name in names if f'"{name}"' not in function.__doc__] == []
