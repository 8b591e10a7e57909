"""A placeholder for the original's general graph, which is unsupported because it is not a grid."""


class Graph:
    def __init__(self, *arguments: object, **options: object) -> None:
        raise NotImplementedError("Graph is not supported, since it is not a grid")
