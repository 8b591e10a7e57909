"""Readers and writers in threads: the libraries that they call must not disturb each other, or the program."""

import contextvars
import subprocess
import sys
import threading
import warnings

import pytest

from mazefast._libraries import quietly

pytestmark = pytest.mark.once
IN_THREADS = """
import sys, warnings
from concurrent.futures import ThreadPoolExecutor
import mazefast, numpy as np

suffix = sys.argv[1]
def round_trip(job):
    maze, name = mazefast.generate(4, 4, seed=job % 4, openings=True), f"{job}{suffix}"
    if suffix == ".xlsx":
        return mazefast.load(f"{job % 4}.xlsx").walls
    mazefast.save(name, maze.field(maze.goal) if suffix == ".tif" else maze)
    return mazefast.load(name, **{".tif": {"cost": True}, ".pdf": {"threshold": 128}}.get(suffix, {})).walls

if suffix == ".xlsx":
    import openpyxl
    for seed in range(4):
        book = openpyxl.Workbook()
        for row in mazefast.generate(4, 4, seed=seed).walls.astype(int).tolist():
            book.active.append(row)
        book.save(f"{seed}.xlsx")
import mazefast._read.picture.vector
mazefast._read.picture.vector.PDF_DPI = 20
alone = [round_trip(job) for job in range(4)]
filters = list(warnings.filters)
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(8) as pool:
    for job, walls in enumerate(pool.map(round_trip, range(64))):
        assert np.array_equal(walls, alone[job % 4]), job
assert warnings.filters == filters
warnings.warn("still heard")
"""


@pytest.mark.parametrize(
    ("suffix", "library"),
    [(".pdf", "pypdfium2"), (".xlsx", "openpyxl"), (".tif", "rasterio"), (".svg", "resvg_py"), (".png", "PIL")],
)
def test_threads_read_and_write_what_one_would(suffix, library, tmp_path):
    pytest.importorskip(library)
    done = subprocess.run([sys.executable, "-c", IN_THREADS, suffix], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Warning") == done.stderr.count("still heard") == 1


def test_only_the_quiet_thread_is_silenced():
    with warnings.catch_warnings(record=True, action="always") as heard:
        with quietly():
            warnings.warn("inside", stacklevel=1)
            other = threading.Thread(target=contextvars.Context().run, args=(warnings.warn, "beside"))
            other.start()
            other.join()
        warnings.warn("after", stacklevel=1)
    beside = [] if getattr(sys.flags, "context_aware_warnings", False) else ["beside"]  # or it is not recorded here
    assert [str(each.message) for each in heard] == [*beside, "after"]
