"""Will it hold? Intervals, tests, resampling and guarantees. See `docs/inference.md`."""
