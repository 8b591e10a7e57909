"""Stand-ins for other libraries: change the import line and nothing else. docs/migrating.md lists the differences."""
