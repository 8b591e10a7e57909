# The plane of costs, in the user's own type of number. Sums are always doubles.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t


cdef enum:  # what a step costs, as in _grid/costs.py
    UNIT, ENTERED_CELL, MEAN_OF_CELLS, PER_STEP

cdef enum:
    UINT8, UINT16, INT32, FLOAT32, FLOAT64, INT64

ctypedef fused Cost:
    uint8_t
    uint16_t
    int32_t
    float
    double
    int64_t

cdef struct Costs:
    int cost_model
    int dtype
    const void* plane       # with PER_STEP, a plane for each step: its whole cost from each cell
    double least, greatest  # bounds on what a unit of length costs
    double floor, ceiling   # every cost is held within these as it is read, since another thread may write into it
    bint is_in_place        # the plane is a caller's array, and not laid out as the map is
    int64_t origin
    int64_t strides[3]


cdef inline double cost_at(const Costs* costs, int64_t index) noexcept nogil:
    if costs.dtype == FLOAT32:
        return (<const float*>costs.plane)[index]
    if costs.dtype == FLOAT64:
        return (<const double*>costs.plane)[index]
    if costs.dtype == UINT8:
        return (<const uint8_t*>costs.plane)[index]
    if costs.dtype == UINT16:
        return (<const uint16_t*>costs.plane)[index]
    if costs.dtype == INT32:
        return (<const int32_t*>costs.plane)[index]
    return <double>(<const int64_t*>costs.plane)[index]


cdef inline double cost_or_one(const Costs* costs, int64_t cell) noexcept nogil:
    return 1 if costs.cost_model == UNIT else cost_at(costs, cell)


cdef inline int size_of_cost(int dtype) noexcept nogil:
    return 8 if dtype >= FLOAT64 else 1 if dtype == UINT8 else 2 if dtype == UINT16 else 4
