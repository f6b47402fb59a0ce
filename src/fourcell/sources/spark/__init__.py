"""A PySpark DataFrame, counted on its executors."""
