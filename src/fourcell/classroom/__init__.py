"""The classroom server: the lesson, with its work kept on the teacher's laptop."""
