# Straight lines among square walls on a flat map.
#
# "x" and "y" count grid lines: cell (row, col) lies between x = col and col + 1, and y = row and row + 1. An eye may be
# on a corner or at a cell's center, so its x and y are doubled. Every comparison of directions is in whole numbers.
