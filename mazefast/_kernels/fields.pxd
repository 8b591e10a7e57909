from mazefast._kernels.grid cimport Grid
from mazefast._kernels.query cimport Query
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch


cdef int fill_field(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil
