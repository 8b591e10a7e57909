"""Decoding an image file with Pillow, under mazefast's limits instead of Pillow's."""

import re
from contextlib import suppress
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError, MazeError
from ..._grid.codes import Mask
from ..._libraries import quietly, require
from ..source import HEAD, check_cells, size_of
from ..values import walls_named_in

Pixels = NDArray[np.uint8]  # (rows, cols) of gray, or (rows, cols, 3) of color

# Pillow's name for a format, its signature, and the most pixels that one byte of it can hold.
FORMATS = (
    ("PNG", rb"\x89PNG", 8 * 1032),
    ("JPEG", rb"\xff\xd8\xff", 2048),
    ("GIF", rb"GIF8[79]a", 4096),
    ("BMP", rb"BM.{4}\0\0", 256),
    ("WEBP", rb"RIFF.{4}WEBP", 2**28),
    ("PPM", rb"P[1-6]\s+(#|[0-9]+\s)", 8),
    ("TIFF", rb"II[*+]\0|MM\0[*+]", 2**16),
)
PLUGINS = {"WEBP": "WebP"}  # Pillow's other plugins are in title case, such as Png
DEEP_PNG = rb"\x89PNG.{20}\x10[\x02\x04\x06]"  # 16 bits with color or alpha, of which Pillow keeps only 8
ORIENTATION = 274  # the EXIF tag


def format_of(head: bytes) -> tuple[str, int] | None:
    return next(((name, most) for name, signature, most in FORMATS if re.match(signature, head, re.DOTALL)), None)


def decode(stream: IO[bytes], upright: bool = True) -> Any:
    """Return a loaded Pillow image. If `upright` is true, turn it the way that its EXIF says."""
    kind = format_of(stream.read(64))
    if kind is None:
        raise FormatError("it is not a PNG, JPEG, GIF, BMP, WebP, PGM or TIFF picture")
    (name, most_per_byte), size = kind, size_of(stream)
    pillow, operations = require("PIL.Image", "reading a picture"), require("PIL.ImageOps", "reading a picture")
    plugin = PLUGINS.get(name, name.title())
    try:  # Image.open would apply Pillow's limit on pixels, which only a change for the whole program could lift
        picture = getattr(require(f"PIL.{plugin}ImagePlugin", "reading a picture"), f"{plugin}ImageFile")(stream)
        cols, rows = picture.size
        check_cells(rows, cols)
        if rows * cols > most_per_byte * size:
            raise FormatError(f"it is truncated: its header claims {rows} x {cols} pixels, but it has {size:,} bytes")
        with quietly():  # some formats warn of that limit all the same
            picture.load()
        if picture.mode == "P" and not picture.getpalette():
            raise FormatError(f"this {name} picture is damaged: it has no palette")
    except (MazeError, MemoryError):
        raise
    except pillow.DecompressionBombError:
        raise FormatError(f"Pillow does not decode a {name} picture this large; save it as a PNG") from None
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise FormatError(f"this {name} picture is truncated or damaged: {error}") from None
    if upright:
        with suppress(Exception), quietly():  # junk EXIF leaves the pixels good
            operations.exif_transpose(picture, in_place=True)
    return picture


def is_deep(picture: Any) -> bool:
    """Return True for a gray picture of more than eight bits."""
    return picture.mode in ("I", "F") or bool(picture.mode.startswith("I;"))


def walls_named(pixels: NDArray[Any], wall: str) -> Mask:
    """Mark the pixels that have one of the gray levels, or of the colors such as #ff0000, in a list."""
    if "#" not in wall:
        is_gray = pixels.ndim == 2 or (pixels == pixels[..., :1]).all(axis=2)
        return walls_named_in(wall, pixels if pixels.ndim == 2 else np.where(is_gray, pixels[..., 0], np.int16(-1)))
    if not re.fullmatch(r"(?i)#[0-9a-f]{6}(, ?#[0-9a-f]{6})*", wall) or pixels.dtype != np.uint8:
        raise FormatError(f"wall (--wall) is {wall!r}; list gray levels, or on eight bits colors such as #ff0000")
    colors = [list(bytes.fromhex(color)) for color in re.findall(r"\w+", wall)]
    walls = np.any([(np.atleast_3d(pixels) == color).all(axis=2) for color in colors], axis=0)
    if not walls.any():
        raise FormatError(f"no pixel is {wall!r}, which wall (--wall) names")
    return np.asarray(walls)


def split(picture: Any, stretch: bool = True) -> tuple[Pixels, Pixels | None]:
    """Return a picture's eight-bit pixels (one channel if all are gray), and their alpha, or None if all are opaque.

    With `stretch`, a deep picture that is all dark is taken to use only its low bits.
    """
    if is_deep(picture):
        deep = np.asarray(picture)
        clear = deep == picture.info["transparency"] if "transparency" in picture.info else np.zeros(1, bool)
        top = next((top for top in (1, 255, 65535)[0 if stretch else 2 :] if deep.max() <= top), float(deep.max()))
        pixels = np.clip(np.nan_to_num(deep * np.float32(255 / top)) + 0.5, 0, 255).astype(np.uint8)
        return pixels, np.uint8(255) * ~clear if clear.any() else None
    alpha = None
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        alpha = np.asarray(picture.getchannel("A"))
        alpha = None if alpha.min() == 255 else alpha
    if picture.mode == "P":
        palette = np.reshape(picture.getpalette(), (-1, 3))
        used = palette[[min(index, len(palette) - 1) for _, index in picture.getcolors()]]
        if (used == used[:, :1]).all():
            return np.asarray(picture.convert("L")), alpha
    if picture.mode in ("1", "L"):
        return np.asarray(picture.convert("L")), alpha
    pixels = np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))
    is_gray = all((row[:, :1] == row).all() for row in pixels)
    return pixels[..., 0].copy() if is_gray else pixels, alpha


def levels_of(stream: IO[bytes]) -> tuple[NDArray[Any], Any]:
    """Return a gray picture's own numbers, at their full depth, and where it is transparent."""
    head = stream.read(HEAD)
    stream.seek(0)
    is_cut = re.match(DEEP_PNG, head, re.DOTALL) is not None
    picture = decode(stream, upright=not is_cut)
    if is_cut:
        if picture.getexif().get(ORIENTATION, 1) != 1:
            raise FormatError("it is a 16-bit picture that is stored turned; save it upright, or as plain gray")
        stream.seek(0)
        samples = require("imagecodecs", "reading 16-bit costs").png_decode(stream.read())
        colors = samples[..., : 3 if samples.shape[2] > 2 else 1]
        levels, is_gray = colors[..., 0], (colors == colors[..., :1]).all()
        is_clear = samples[..., -1] == 0 if samples.shape[2] % 2 == 0 else False
    else:
        pixels, alpha = split(picture)
        levels, is_gray = np.asarray(picture) if is_deep(picture) else pixels, pixels.ndim == 2
        is_clear = False if alpha is None else alpha == 0
    if not is_gray:
        raise FormatError("it is in color, and only a gray picture's pixels can be costs; convert it first")
    return _unscaled(levels, head), is_clear


def _unscaled(values: NDArray[Any], head: bytes) -> NDArray[Any]:
    """Return the levels that a PGM file holds, which Pillow has stretched to fill 8 or 16 bits."""
    header = re.match(rb"P[2356]\s+[0-9]+\s+[0-9]+\s+([0-9]+)", re.sub(rb"#.*", b"", head))
    top = 255 if header is None else int(header[1])
    if top > 255 and values.dtype == np.uint8:
        raise FormatError("it is a PPM of over 8 bits, of which only 8 can be read; save it as a gray PGM or a PNG")
    if top in (255, 65535):
        return values
    return np.asarray(np.rint(values * (top / (255 if top < 255 else 65535))), np.uint16)
