"""The Python calls, as thin fronts on the analyses and views."""
