"""A result as a self-contained page: the board, drawn by the code in `web/`."""
