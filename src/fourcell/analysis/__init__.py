"""Options and batches, turned into one frozen result."""
