# The general searches. Each runs on any table of moves, with a byte of marks per cell.
