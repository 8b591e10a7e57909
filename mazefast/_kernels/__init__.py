"""The compiled back end: one extension module, `core`, built from one include file per algorithm."""
