"""Builds the optional extensions. Everything else is in pyproject.toml.

MAZEFAST_BACKEND=auto|c|python   whether a failed build is tolerated, is fatal, or is not tried
MAZEFAST_CHECKED=1               bounds checks, AddressSanitizer and UBSan
MAZEFAST_PORTABLE=1              plain C in place of every intrinsic
"""

import multiprocessing
import os
import re
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BACKEND = "c" if os.environ.get("CIBUILDWHEEL") == "1" else os.environ.get("MAZEFAST_BACKEND") or "auto"
CHECKED = os.environ.get("MAZEFAST_CHECKED") == "1"
PORTABLE = os.environ.get("MAZEFAST_PORTABLE") == "1"
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
# Only what has changed is built again. Other flags do not count as a change, so each kind of build has its own folder.
BUILD = "build/checked" if CHECKED else "build/portable" if PORTABLE else "build"
KERNELS = Path("mazefast/_kernels")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# A wheel for macOS may be built for another processor than the one that builds it, or for two.
TARGET = os.environ.get("ARCHFLAGS") or sysconfig.get_platform()
HAS_AVX2 = re.search("x86_64|amd64|universal", TARGET) is not None
AVX2_FLAGS = [
    word
    for flag in ("-mavx2", "-mbmi", "-mbmi2")
    for word in (["-Xarch_x86_64", flag] if sys.platform == "darwin" else [flag])
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,  # plain built-in functions are quicker to call under the stable ABI
    "freethreading_compatible": True,
}

if BACKEND not in ("auto", "c", "python"):
    raise SystemExit(f"MAZEFAST_BACKEND is {BACKEND!r}; it must be auto, c or python")


class BuildKernels(build_ext):
    """Gives flags per compiler, because CFLAGS would replace Python's own."""

    def run(self) -> None:
        """Cython runs only here, since pip reads this file several times before it builds."""
        from Cython.Build import cythonize

        workers = os.cpu_count() or 1
        can_fork = multiprocessing.get_start_method() == "fork"  # a spawned process would run this file again
        # Cython does not see that a module depends on one that it imports by `from package cimport module`.
        edited = max(source.stat().st_mtime for source in KERNELS.rglob("*.px[di]"))
        translated = cythonize(
            self.extensions,
            build_dir=BUILD,
            compiler_directives=DIRECTIVES,
            nthreads=workers if can_fork else 0,
            force=any(made.stat().st_mtime < edited for made in (BUILD / KERNELS).glob("*.c")),
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources = in_c.sources
        super().run()

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            ext.extra_compile_args = ["/O2", "/fp:precise"]  # base/portable.h turns off fused multiply-add
        elif CHECKED:
            ext.extra_compile_args = ["-O1", "-g1", "-fno-wrapv", *SANITIZERS]
            ext.extra_link_args = SANITIZERS
        elif PORTABLE:  # only tests use this build, so it is made quickly
            ext.extra_compile_args = ["-O1", "-g0", "-ffp-contract=off"]
        else:  # no fused multiply-add, so that sums of costs round alike on every processor
            ext.extra_compile_args = ["-O3", "-g0", "-ffp-contract=off"]
        if ext.name.endswith("simd_avx2"):
            ext.extra_compile_args += ["/arch:AVX2"] if self.compiler.compiler_type == "msvc" else AVX2_FLAGS
        super().build_extension(ext)


def extensions() -> list[Extension]:
    if BACKEND == "python":
        return []
    macros: list[tuple[str, str | None]] = [("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else []
    if PORTABLE:
        macros.append(("MAZEFAST_PORTABLE", "1"))
    return [
        Extension(
            f"mazefast._kernels.{source.stem}",
            [source.as_posix()],
            include_dirs=[KERNELS.as_posix()],
            depends=[header.as_posix() for header in KERNELS.rglob("*.h")],
            define_macros=macros,
            py_limited_api=STABLE_ABI,
            optional=BACKEND == "auto",
        )
        for source in sorted(KERNELS.glob("*.pyx"))
        if source.stem != "simd_avx2" or (HAS_AVX2 and not PORTABLE)
    ]


setup(
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}, "build": {"build_base": BUILD}}
    | ({"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI and BACKEND != "python" else {}),
)
