"""A result, shown as terminal text, Markdown, JSON or CSV."""
