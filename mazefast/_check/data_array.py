"""The values of a georeferenced xarray DataArray, read by the rules that its file would be."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._libraries import require


def is_data_array(value: object) -> bool:
    return hasattr(type(value), "coords") and all(hasattr(type(value), name) for name in ("dims", "dtype"))


def is_georeferenced(value: Any) -> bool:
    """Return True for a DataArray of at least two axes that has a coordinate reference system, or is in degrees."""
    if not is_data_array(value) or value.ndim < 2:
        return False
    names = [*value.coords, *value.attrs, *value.encoding]
    return not {"spatial_ref", "crs", "grid_mapping"}.isdisjoint(names) or is_in_degrees(value)


def is_in_degrees(array: Any) -> bool:
    """Return True if the axes have the units of latitude and longitude, as in NetCDF files, which often name no CRS."""
    return {"degrees_north", "degrees_east"} <= {str(array[axis].attrs.get("units")) for axis in array.dims}


def map_axes(array: Any) -> tuple[Any, Any]:
    """Return the names of the axes for rows and for columns."""
    rioxarray = require("rioxarray", "a georeferenced DataArray")
    try:
        if {"lat", "lon"} <= set(array.dims):
            array.rio.set_spatial_dims("lon", "lat")
        return array.rio.y_dim, array.rio.x_dim
    except rioxarray.exceptions.RioXarrayError as error:
        raise FormatError(f"this DataArray has no x and y ({error}); give its .values to Maze()") from None


def stored_values(array: Any) -> tuple[NDArray[Any], Any]:
    """Return the values with rows and columns last, and a mask of those that are no data, or False."""
    values = array.transpose(..., *map_axes(array)).to_numpy()
    return values, False if values.dtype == bool or array.rio.nodata is None else values == array.rio.nodata


def packing_of(array: Any) -> tuple[Any, Any]:
    """Return the scale and the offset that are still to be applied to the values."""
    attrs = array.attrs
    band = array["band"].to_numpy()[..., None, None] - 1 if {"scales", "offsets"} & attrs.keys() else 0
    scale = np.take(attrs["scales"], band) if "scales" in attrs else attrs.get("scale_factor", 1)
    offset = np.take(attrs["offsets"], band) if "offsets" in attrs else attrs.get("add_offset", 0)
    if array.dtype == bool or (np.all(scale == 1) and np.all(offset == 0)):
        return 1, 0
    if array.dtype.kind == "f" and not {"dtype", "rasterio_dtype", "source"} & array.encoding.keys():
        raise FormatError(  # Arithmetic keeps the attributes, but not the encoding.
            "this DataArray has a scale or an offset, but has been computed on, so they may have been applied already; "
            "open it with mask_and_scale=True"
        )
    return scale, offset


def unpacked(stored: NDArray[Any], scale: Any, offset: Any) -> NDArray[Any]:
    is_packed = np.any(scale != 1) or np.any(offset != 0)
    return stored * np.asarray(scale, float).astype(np.result_type(stored.dtype, 1.0)) + offset if is_packed else stored


def masked_values(array: Any) -> NDArray[Any]:
    """Return the true values, masked where there is no data."""
    stored, no_data = stored_values(array)
    return np.ma.masked_array(unpacked(stored, *packing_of(array)), no_data | (stored != stored))
