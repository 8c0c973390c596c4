"""The name of an identifier, as snapshots hold it."""


class Id(str):
    """The name of an identifier, such as `S1`. Its type tells it from a string that looks alike."""

    __slots__ = ()
