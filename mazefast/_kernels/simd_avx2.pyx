"""The kernels in simd/, compiled for AVX2. This module is imported only if the processor has AVX2."""

from mazefast._kernels.simd.interface cimport SimdKernels
from mazefast._kernels.simd.table cimport exported


cdef SimdKernels table
NAME, TABLE = exported(&table)
