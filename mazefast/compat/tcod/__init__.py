"""Stands in for tcod, of which it has only `path`."""

from . import path

__all__ = ["path"]
