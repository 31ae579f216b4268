"""The errors that users are meant to read."""

OUT_OF_MEMORY = "There is not enough free memory for this. Close other programs, or use a smaller corpus."


class TopicLensError(Exception):
    """A problem the user can act on. Its message names the cause and the place, as plain text."""


class TooFewLabelsError(TopicLensError):
    """No model can be had from these labels, however often it is tried."""


class DeletedError(TopicLensError):
    """The corpus is no longer in the workspace."""


class CancelledError(TopicLensError):
    """The user has stopped the work."""


class NotSignedInError(TopicLensError):
    """The visitor has no token that works, or no scratch copy any more."""


class QuestionError(TopicLensError):
    """The action may be a slip. It is carried out if it is asked for again, with `insists`."""
