"""One colour for each cell, in pages and figures alike. They stay apart in colour blindness."""

CELL_COLOURS = {"tp": "#0f6fb5", "fp": "#c77c00", "fn": "#c8372d", "tn": "#7a8896"}
MODEL_COLOURS = ("#5b4bc4", "#0b8a6f", "#b8478f", "#6b5d1f", "#33414f")
