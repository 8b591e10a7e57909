from .a_star import AStarFinder


class BestFirst(AStarFinder):
    """A step costs its length. The path is a shortest one, where the original's is the first that it comes to."""

    weighted = False
