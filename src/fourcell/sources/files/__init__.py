"""Files as people really save them. `opening.open_file` is the one way in."""
