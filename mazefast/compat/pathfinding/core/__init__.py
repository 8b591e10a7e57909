"""The map and its parts."""
