"""All the other entries: passes over arrays, generators, the index, lines, agents and rules."""

from mazefast._kernels.searches cimport Workspace

include "entry/arrays.pxi"
include "entry/generate.pxi"
include "entry/indexing.pxi"
include "entry/lines.pxi"
include "entry/planning.pxi"
include "entry/state_search.pxi"
