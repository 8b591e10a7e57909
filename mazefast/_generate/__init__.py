"""Making mazes. mazes.py has the public calls, and the rest are the generators that numpy can do."""
