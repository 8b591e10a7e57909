"""Shows that a reader needs a threshold: an input is read rightly with it, and wrongly without."""

import importlib
import pkgutil

from mazefast import MazeError, _read

MODULES = {
    found.name.removeprefix("mazefast._read."): importlib.import_module(found.name)
    for found in pkgutil.walk_packages(_read.__path__, "mazefast._read.")
} | {"__init__": _read}


def check_needed(threshold, useless, is_read_rightly, monkeypatch):
    assert is_read_rightly()
    home, _, name = threshold.rpartition(".")
    value = getattr(MODULES[home], name)
    for module in MODULES.values():  # other modules may have imported it
        if vars(module).get(name) is value:
            monkeypatch.setattr(module, name, useless)
    try:
        is_still_right = is_read_rightly()
    except MazeError:
        return
    assert not is_still_right, f"this input does not need {threshold}"
