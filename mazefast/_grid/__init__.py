"""The map as frozen data, which the Python layer and both back ends share. Nothing here imports a kernel."""
