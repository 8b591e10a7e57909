"""Many agents on one map: whole plans, and crowds that move a tick at a time."""
