"""The two exceptions that callers are meant to catch."""


class InputError(ValueError):
    """The data or the options cannot be used. The message gives the cause and the fix."""


class NoThreshold(LookupError):  # noqa: N818 - the name is public
    """No candidate threshold meets the goal. The message says how close the best comes."""
