class DiagonalMovement:
    """When a diagonal step may pass the walls beside it. The numbers are the original's."""

    always, never, if_at_most_one_obstacle, only_when_no_obstacle = range(1, 5)
