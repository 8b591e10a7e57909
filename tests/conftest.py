"""Runs every test on both back ends. A missing extension fails the run, unless MAZEFAST_BACKEND=python."""

import importlib
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mazefast

BACKENDS = ["python"] if os.environ.get("MAZEFAST_BACKEND") == "python" else ["c", "python"]
ACCELERATED = os.environ.get("MAZEFAST_ACCELERATORS") != "off"
MODULES = {"c": "mazefast._kernels", "python": "mazefast._fallback"}

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "compiled: too large for the fallback, or about the kernels alone")
    config.addinivalue_line("markers", "accelerated: about an accelerator, so skipped if they are switched off")
    config.addinivalue_line("markers", "once: does not depend on the back end")
    if mazefast.backend() != BACKENDS[0]:
        raise pytest.UsageError(
            f"the compiled kernels are missing from {Path(mazefast.__file__).parent}; build them with "
            "`pip install -e .`, or set MAZEFAST_BACKEND=python to test the fallback alone"
        )


def pytest_report_header():
    return f"mazefast: back ends {' and '.join(BACKENDS)}, from {Path(mazefast.__file__).parent}"


def pytest_generate_tests(metafunc):
    marked = metafunc.definition.get_closest_marker
    names = [name for name in BACKENDS if name == "c"] if marked("compiled") or marked("accelerated") else BACKENDS
    if marked("accelerated") and not ACCELERATED:
        names = []
    metafunc.parametrize("backend", names[:1] if marked("once") else names, indirect=True)


@pytest.fixture
def use_backend(monkeypatch):
    """Switches the back end, for this process and those that it starts."""

    def switch(name):
        kernels = importlib.import_module(MODULES[name])
        monkeypatch.setenv("MAZEFAST_BACKEND", name)
        for module_name, module in list(sys.modules.items()):
            if module_name.startswith("mazefast.") and "kernels" in vars(module):
                monkeypatch.setattr(module, "kernels", kernels)
        assert mazefast.backend() == name

    return switch


@pytest.fixture(autouse=True)
def backend(request, use_backend):
    use_backend(request.param)
    return request.param


@pytest.fixture
def accelerated(backend):
    return backend == "c" and ACCELERATED


@pytest.fixture
def data():
    if not os.environ.get("MAZEFAST_DATA"):
        pytest.skip("MAZEFAST_DATA does not name the folder of real mazes")
    return Path(os.environ["MAZEFAST_DATA"])


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    """A small array's distances are lowered in place, and a large one's are copied."""
    if request.param == "large":
        monkeypatch.setattr("mazefast._queries.arrays.MAX_LOWERED_CELLS", 0)
