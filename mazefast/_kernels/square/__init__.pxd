# Accelerators for flat maps of squares. Each has an `applies`, and gives the costs that a general search would.
