"""The work behind each question: typed functions of a `MapView`, which know no `Maze` and no result class."""
