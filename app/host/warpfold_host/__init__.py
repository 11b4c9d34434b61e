"""Python's side of engine/python: loads the engine, and calls Python kernels for it."""
