"""Formats that are known, and not read. They are refused by name, with a way out."""

import re

from .._errors import FormatError

AS_TABLE, AS_PICTURE, AS_TEXT = "save the grid as .csv or .xlsx", "convert it to PNG", "save the maze as plain text"
BINARY = (
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", AS_TABLE),
    (rb"\xd0\xcf\x11\xe0", "an old Office file, such as .xls", AS_TABLE),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ", "a compressed archive", "unpack it first"),
    (rb"\x89HDF|CDF[\x01\x02]", "an HDF5 or NetCDF file", "open it with xarray, and give load() the DataArray"),
    (rb"MATLAB \d", "a MATLAB 7.3 file", "save it again with the option -v7"),
    (rb"\x80[\x02-\x05]", "a pickle", "if you trust it, open it with pickle.load"),
    (rb".{4}ftyp", "a HEIC or AVIF picture, or a video", AS_PICTURE),
    (rb"8BPS\0|gimp xcf|%!PS", "a Photoshop, GIMP or PostScript file", AS_PICTURE),
    (rb"\{\\rtf", "a rich text file", AS_TEXT),
)
TEXT = (
    (r'"tiledversion"|"tilewidth"|<tileset\s', "a Tiled tileset or template", "give the map that uses it"),
    (r'"LDtk|"layerInstances"', "an LDtk project", "export its layer of walls as .csv"),
    (r"\A\s*<(\?xml|!DOCTYPE|html)", "an HTML or XML page", AS_TEXT),
    (
        r"\A\s*version [0-9.]+\s*\n\s*[0-9]+\s+\S.*?(\s+[0-9]+){6}\s+[0-9.]+\s",
        "a Moving AI scenario file",
        "plan for its agents with `mazefast agents`, or test its lengths with `mazefast check`",
    ),
    (r"\Aversion https://git-lfs", "a Git LFS pointer", "fetch the file itself with `git lfs pull`"),
    (
        r"""(?i)["'](north|top|up|n)["']\s*:\s*(true|false|[01])\s*,""",
        "a list of room objects, in which true may mean a wall or a way through",
        "make a grid of it",
    ),
    (r"""(?is)\{[^{}]*["']x["']\s*:[^{}]*["'](exits|walls|doors)["']\s*:""", "a list of rooms", "make a grid of it"),
)
SEARCHED = 1 << 16  # characters at either end of a text


def check_bytes(head: bytes) -> None:
    for signature, kind, advice in BINARY:
        if re.match(signature, head, re.DOTALL):
            raise FormatError(f"it is {kind}, which is not read; {advice}")


def check_text(text: str) -> None:
    for number, line in enumerate(text.split("\n") if "\x1b" in text else [], 1):
        uncolored, codes = re.subn(r"\x1b\[[0-9;?]*+[A-Za-z]", "", line)
        # A line with words in it is a caption, which may have color.
        if codes and uncolored and not re.search(r"(?i)\b(?!true|false)(\w)(?!\1)[a-z]{2}", uncolored):
            raise FormatError(f"line {number} has a terminal's color codes, which are not read; save it without color")
    if re.match(r"\s*+[{\[<v]", text):
        for pattern, kind, advice in TEXT:
            if re.search(pattern, text[:SEARCHED] + text[-SEARCHED:]):
                raise FormatError(f"it is {kind}, which is not read; {advice}")
