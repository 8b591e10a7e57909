"""The searches for a path or a field. Each extension module has a fixed cost to build, so several entries share one."""

include "entry/workspace.pxi"
include "entry/queries.pxi"
include "entry/fields.pxi"
include "entry/template.pxi"
include "entry/listing.pxi"
