"""The arithmetic: cells, metrics, counting, goals and regression. NumPy alone, and no files."""
