"""Stands in for tcod. Only `tcod.path` is provided."""

from . import path

__all__ = ["path"]
