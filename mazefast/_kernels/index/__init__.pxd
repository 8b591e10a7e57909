# The index for repeated queries on flat maps of squares.
