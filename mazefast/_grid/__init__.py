"""The map as frozen data, which the thin layer and both back ends share. Nothing here imports a kernel."""
