from .bi_a_star import BiAStarFinder


class BiBestFirstFinder(BiAStarFinder):
    """Finds a shortest path. The original returns the first path that it finds."""
