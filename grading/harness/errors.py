"""The errors that are shown as a message instead of a traceback."""


class UserError(Exception):
    """Bad input. The message names the cause and the fix."""


class GraderFault(Exception):
    """The run cannot go on, and no student is to blame."""
