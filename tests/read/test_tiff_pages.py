"""Stacks and scientific TIFFs, which must come out as tifffile reads them."""

import io

import numpy as np
import pytest
import tifffile
from PIL import Image

from mazefast import FormatError, load

pytestmark = pytest.mark.once
WALLS = np.random.default_rng(0).random((5, 9, 11)) < 0.3
LEVELS = np.uint8(255) * ~WALLS


def written(values, **options):
    tifffile.imwrite(stream := io.BytesIO(), values, **options)
    return stream.getvalue()


def by_pillow(mode, **options):
    first, *rest = (Image.fromarray(page).convert(mode) for page in LEVELS)
    first.save(stream := io.BytesIO(), "TIFF", save_all=True, append_images=rest, **options)
    return stream.getvalue()


def page_by_page(pages, **options):
    with tifffile.TiffWriter(stream := io.BytesIO(), **options) as writer:
        for page in pages:
            writer.write(page)
    return stream.getvalue()


def compressed(name):
    pytest.importorskip("imagecodecs", "2026.3.6" if name == "group4" else None)
    return by_pillow("1" if name == "group4" else "L", compression=name)


STACKS = {
    "float64": lambda: written(LEVELS.astype(float)),
    "int16": lambda: written(LEVELS.astype("i2") - 255),
    "bits": lambda: written(WALLS),
    "big-endian BigTIFF": lambda: written(LEVELS.astype("u2"), bigtiff=True, byteorder=">"),
    "ImageJ": lambda: written(LEVELS, imagej=True, metadata={"axes": "ZYX"}),
    "ImageJ in one directory": lambda: written(LEVELS, imagej=True, truncate=True, metadata={"axes": "ZYX"}),
    "tifffile in one directory": lambda: written(LEVELS, truncate=True),
    "OME": lambda: written(LEVELS, ome=True, metadata={"axes": "ZYX"}),
    "white is zero": lambda: written(~LEVELS, photometric="miniswhite"),
    "white is zero, in 16 bits": lambda: written(WALLS * np.uint16(65535), photometric="miniswhite"),
    "white is zero, in floats": lambda: written(WALLS * np.float32(3), photometric="miniswhite"),
    "page by page": lambda: page_by_page(LEVELS),
    "OME page by page": lambda: page_by_page(LEVELS, ome=True),
    "with a thumbnail": lambda: page_by_page([*LEVELS, LEVELS[0, :3, :3]]),
    "LZW": lambda: compressed("tiff_lzw"),
    "fax": lambda: compressed("group4"),
    **{
        f"Pillow's {mode}": lambda mode=mode: by_pillow(mode)
        for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "F")
    },
}


@pytest.mark.parametrize("kind", STACKS)
def test_each_layout_gives_the_volume(kind):
    assert np.array_equal(load(io.BytesIO(STACKS[kind]())).walls, WALLS)


@pytest.mark.parametrize("kind", STACKS)
def test_a_cut_stack_is_refused_unless_no_voxel_is_lost(kind, capfd):
    data, refused = STACKS[kind](), 0
    capfd.readouterr()
    for cut in range(8, len(data), 13):
        try:
            assert np.array_equal(load(io.BytesIO(data[:cut])).walls, WALLS), cut
        except FormatError:
            refused += 1
    assert refused > len(data) // 40
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("shape", [(9, 11), (5, 9, 11)])
@pytest.mark.parametrize("dtype", ["f8", "f2", "u4", "i8", "u1"])
def test_costs_keep_their_values(shape, dtype):
    costs = np.random.default_rng(0).uniform(1, 200, shape).astype(dtype)
    assert np.array_equal(load(io.BytesIO(written(costs, byteorder=">", bigtiff=True)), cost=True).cost, costs)


def test_channels_are_never_slices():
    data = written(np.stack([LEVELS, ~LEVELS], axis=1), imagej=True, metadata={"axes": "ZCYX"})
    assert np.array_equal(load(io.BytesIO(data), layer=2).walls, ~WALLS)
    overlaid = written(LEVELS[:2], imagej=True, metadata={"axes": "CYX", "mode": "composite"})
    assert np.array_equal(load(io.BytesIO(overlaid), layer=2, cost=True).cost, LEVELS[1])
    for each in (data, overlaid):
        with pytest.raises(FormatError, match=r"2 channels.*--layer"):
            load(io.BytesIO(each))


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"imagej": True, "truncate": True, "metadata": {"mode": "grayscale"}}, "channels"),
        ({"ome": True, "metadata": {"axes": "CYX"}}, "channels"),
        ({"imagej": True, "metadata": {"axes": "TYX"}}, "time points"),
        ({"ome": True, "metadata": {"axes": "TYX"}}, "time points"),
    ],
)
def test_channels_and_time_series_are_no_volumes(options, kind):
    data = written(LEVELS, **options)
    with pytest.raises(FormatError, match=f"{kind}; choose with layer.*--literal"):
        load(io.BytesIO(data))
    assert np.array_equal(load(io.BytesIO(data), layer=2, literal=True).walls, WALLS[1])
    assert np.array_equal(load(io.BytesIO(data), literal=True).walls, WALLS)


OME_SIZES = {"axes": "ZYX", "PhysicalSizeZ": 5, "PhysicalSizeY": 0.5, "PhysicalSizeX": 0.25}


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "resolution": (4, 2), "metadata": {"axes": "ZYX", "spacing": 5, "unit": "micron"}},
        {
            "imagej": True,
            "resolution": (4, 2),
            "metadata": {"axes": "ZYX", "spacing": 5000, "unit": "um", "zunit": "nm"},
        },
        {"ome": True, "metadata": OME_SIZES},
        {"ome": True, "metadata": OME_SIZES | {"PhysicalSizeZ": 0.005, "PhysicalSizeZUnit": "mm"}},
    ],
)
@pytest.mark.parametrize("cost", [False, True])
def test_a_stack_keeps_its_spacing(options, cost):
    maze = load(io.BytesIO(written(LEVELS, **options)), cost=cost)
    assert maze.spacing == pytest.approx((5, 0.5, 0.25))
    assert "voxels are 5 x 0.5 x 0.25 um" in maze.reading


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (written(np.stack([LEVELS] * 2), imagej=True, metadata={"axes": "TZYX"}), "2 time points; choose"),
        (written(np.stack([LEVELS] * 2), imagej=True, metadata={"axes": "TCYX"}), "series of several channels"),
        (page_by_page([LEVELS[0], LEVELS[1].astype("u2")]), "differ in depth"),
        (page_by_page([LEVELS, LEVELS], ome=True), "2 images"),
    ],
    ids=["a movie", "a movie of channels", "unlike pages", "two stacks"],
)
def test_what_is_not_one_volume_is_refused(data, message):
    with pytest.raises(FormatError, match=message):
        load(io.BytesIO(data))


def test_the_real_electrode(data):
    pytest.importorskip("imagecodecs")
    values = tifffile.imread(data / "volumes/electrode.tiff")
    assert np.array_equal(load(data / "volumes/electrode.tiff", threshold=1).walls, values < 1)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float32])
def test_where_white_is_zero_costs_are_still_the_stored_values(kind):
    costs = (1 + 2 * WALLS).astype(kind)
    assert np.array_equal(load(io.BytesIO(written(costs, photometric="miniswhite")), cost=True).cost, costs)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_one_page_on_which_white_is_zero(kind):
    page = written(WALLS[0] * kind(np.iinfo(kind).max), photometric="miniswhite")
    assert np.array_equal(load(io.BytesIO(page), literal=True).walls, WALLS[0])


def test_a_compression_with_no_codec_is_named():
    with tifffile.TiffFile(stream := io.BytesIO(written(LEVELS))) as tiff:
        for page in tiff.pages:
            page.tags["Compression"].overwrite(tifffile.COMPRESSION.THUNDERSCAN)
    with pytest.raises(FormatError, match=r"compression, THUNDERSCAN.*upgrade imagecodecs"):
        load(io.BytesIO(stream.getvalue()))
