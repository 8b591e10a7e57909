"""Timing, memory and tables."""

import ctypes
import gc
import math
import os
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import mazefast

PACKAGES = (
    "numpy",
    "nano-astar",
    "pyastar2d",
    "dijkstra3d",
    "tcod",
    "scikit-image",
    "pathfinding",
    "semita",
    "mazelib",
    "scipy",
    "w9-pathfinding",
    "pymapf",
    "scikit-fmm",
    "eikonalfm",
    "xarray-spatial",
    "dask",
    "numba",
)
SET_THP_DISABLE = 41
ENOUGH_SECONDS = float(os.environ.get("MAZEFAST_BENCH_SECONDS", 0.5))


@dataclass
class Entry:
    """One way to do a job: a call with its input ready made, and how to read its result as a number."""

    name: str
    call: Callable[[], Any]
    answer: Callable[[Any], float]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = call()
    return time.perf_counter() - began, result


def best_time(call: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of as many calls as fit half a second, at least three if each takes under a second."""
    best, spent, runs = math.inf, 0.0, 0
    gc.collect()
    while spent < ENOUGH_SECONDS or (runs < 3 and best < 1):
        result = None  # freed before the clock starts
        seconds, result = timed(call)
        best, spent, runs = min(best, seconds), spent + seconds, runs + 1
    return best, result


def race(ours: Entry, peers: Iterable[Entry], rounding: float = 1e-9) -> tuple[float, dict[str, float]]:
    """Our time, and each peer's best. A peer's answer may be 1% worse and still count, but better only by rounding."""
    seconds, result = best_time(ours.call)
    expected, times, best = ours.answer(result), {}, None
    for peer in peers:
        peer_seconds, result = best_time(peer.call)
        answer = peer.answer(result)
        if answer < expected * (1 - rounding):
            raise AssertionError(f"{peer.name} found {answer}, but mazefast found {expected}")
        if answer > expected * (1 + rounding):
            print(f"{peer.name} found {answer:.8g}, where the best is {expected:.8g}", file=sys.stderr)
        if answer <= expected * 1.01:
            best = peer if peer_seconds < min(times.values(), default=math.inf) else best
            times[peer.name] = min(peer_seconds, times.get(peer.name, math.inf))
    if best and times[best.name] < 2:  # a second heat for the two that count, since a shared machine has slow spells
        seconds = min(seconds, best_time(ours.call)[0])
        times[best.name] = min(times[best.name], best_time(best.call)[0])
    return seconds, times


def fastest(times: dict[str, float]) -> tuple[str, float]:
    return min(times.items(), key=lambda item: item[1])


def _status(field: str) -> int:
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def peak_memory(call: Callable[[], Any]) -> tuple[float, Any]:
    """The growth of resident memory at its highest during one call; NaN off Linux with glibc.

    Huge pages are off meanwhile, since they round each block up to 2 MB.
    """
    if platform.libc_ver()[0] != "glibc":
        return math.nan, call()
    gc.collect()
    libc = ctypes.CDLL(None)
    libc.malloc_trim(0)
    libc.prctl(SET_THP_DISABLE, 1, 0, 0, 0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _status("VmRSS")
    result = call()
    libc.prctl(SET_THP_DISABLE, 0, 0, 0, 0)
    return _status("VmHWM") - before, result


def geometric_mean(ratios: Iterable[float]) -> str:
    return f"\nGeometric mean: **{statistics.geometric_mean(ratios):.1f}x**"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---|" + "---:|" * (len(columns) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(_shown, cells)), "|", flush=True)


def _shown(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return "-" if math.isnan(cell) else f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"


def times_as_fast(theirs: float, ours: float) -> str:
    return "-" if math.isnan(theirs) else f"**{_shown(theirs / ours)}x**"


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    installed = {each.name.lower().replace("_", "-"): each.version for each in metadata.distributions()}
    versions = ", ".join(f"{name} {installed.get(name, '(not installed)')}" for name in PACKAGES)
    return (
        f"{model[1] if model else platform.processor()}, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, back end {mazefast.backend()}; {versions}."
    )


def take_turns(calls: list[Callable[[], Any]]) -> tuple[list[float], list[Any]]:
    """Each call's least time, and its result."""
    best, results, spent, turns = [math.inf] * len(calls), [None] * len(calls), 0.0, 0
    gc.collect()
    while spent < 2 * ENOUGH_SECONDS or turns < 3:
        for place, call in enumerate(calls):
            results[place] = None  # freed before the clock starts
            seconds, results[place] = timed(call)
            best[place], spent = min(best[place], seconds), spent + seconds
        turns += 1
    return best, results
