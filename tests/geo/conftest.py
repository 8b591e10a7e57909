import numpy as np
import pytest

PLACES = {
    "utm": ("EPSG:32633", (30, 0, 500000, 0, -30, 5200000)),
    "degrees": ("EPSG:4326", (0.25, 0, 10, 0, -0.5, 70)),
    "globe": ("EPSG:4326", (360 / 60, 0, -180, 0, -3, 66)),
    "globe with its first column again": ("EPSG:4326", (360 / 59, 0, -180 - 180 / 59, 0, -3, 66)),
    "sinusoidal": ("ESRI:54008", (50000, 0, 5e6, 0, -50000, 6e6)),
}


@pytest.fixture
def tiff(tmp_path, monkeypatch):
    """Writes an array as a GeoTIFF in a new working folder. The globes are for 60 columns."""
    rasterio = pytest.importorskip("rasterio")
    for name in ("rioxarray", "dask.array"):
        pytest.importorskip(name)
    monkeypatch.chdir(tmp_path)

    def write(name, values, place="utm", **more):
        (crs, transform), values = PLACES[place], np.asarray(values)
        shape = {"height": values.shape[0], "width": values.shape[1], "count": 1, "dtype": values.dtype}
        with rasterio.open(name, "w", crs=crs, transform=rasterio.Affine(*transform), **shape, **more) as file:
            file.write(values, 1)
        return name

    return write


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes every file count as large."""
    monkeypatch.setattr("mazefast.geo._travel.MAX_DIRECT_CELLS", 0)
    monkeypatch.setattr("mazefast.geo._layer.BLOCK_SIDE", 16)
