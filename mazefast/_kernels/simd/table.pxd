# The table of one instruction set's kernels.

from cpython.pycapsule cimport PyCapsule_New

from mazefast._kernels.simd cimport (canonical, goal_sweep, marching, row_rounds, scan, shifting, sweep, tile_search,
                                     wave)
from mazefast._kernels.simd.corridors cimport junctions, walkers
from mazefast._kernels.simd.interface cimport SimdKernels
from mazefast._kernels.simd.lanes cimport INSTRUCTIONS


cdef inline tuple exported(SimdKernels* table):
    """Fill in the table, and return the instruction set's name and a capsule that points to the table."""
    table.tile_search = tile_search.search
    table.wave_search = wave.search
    table.row_rounds = row_rounds.search
    table.corridor_search = junctions.search
    table.canonical_search = canonical.search
    table.march = marching.search
    table.sweep_goals = goal_sweep.sweep_goals
    table.shift_wave = shifting.shift_wave
    table.range_of_row = scan.range_of_row
    table.mark_walls = scan.mark_walls
    table.checksum = scan.checksum
    sweep.list_orders(table)
    row_rounds.list_carries(table.carries)
    walkers.list_crossings(table)
    canonical.list_successors(table)
    return INSTRUCTIONS.decode("ascii"), PyCapsule_New(table, NULL, NULL)
