"""A georeferenced xarray DataArray, whose place rioxarray knows."""

from pathlib import Path
from typing import Any

import numpy as np

from ..._check.data_array import map_axes, packing_of, stored_values
from ..._errors import FormatError
from ..._map.data_array import frame_of_array
from ..._map.view import MapView
from ..reading import Options
from ..source import check_cells
from ..values import chosen_layer
from . import band
from .band import Band


def read(array: Any, path: Path | None, options: Options) -> MapView:
    frame, plane = frame_of_array(array), plane_of(array, options.layer)
    check_cells(*plane.shape)
    stored, no_data = stored_values(plane)
    missing = np.broadcast_to(no_data, stored.shape)
    return band.read(Band(stored.shape, lambda part: (stored[part], missing[part]), frame, *packing_of(plane)), options)


def plane_of(array: Any, layer: str | int | None) -> Any:
    """Return the one map in a DataArray, or the one that `layer` names."""
    axes = map_axes(array)
    others = [name for name in array.dims if name not in axes and array.sizes[name] > 1]
    if len(others) > 1:
        raise FormatError(f"this DataArray has the axes {array.dims}; select one map from it")
    count = array.sizes[others[0]] if others else 1
    names = array[others[0]].values if others and array[others[0]].dtype.kind in "UO" else array.attrs.get("long_name")
    index = chosen_layer(layer, list(map(str, names)) if np.shape(names) == (count,) else [None] * count, "band")
    return array.isel({name: index * (name in others) for name in array.dims if name not in axes})
