"""The lesson: its text, figures, exercise and questions, as one page."""
