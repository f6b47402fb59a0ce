"""Runs and checks a student's program. The page copies this package into Pyodide.

So it uses the standard library alone, and gives codes that web/exercise/ puts into words.
"""
