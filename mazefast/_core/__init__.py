"""The thin layer: it checks input, guards the shared map, asks a back end and wraps the results."""
