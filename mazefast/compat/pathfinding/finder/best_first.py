from .a_star import AStarFinder


class BestFirst(AStarFinder):
    """Finds a shortest path, ignoring weights. The original returns the first path that it finds."""

    weighted = False
