"""What rowcall raises, besides `OSError` for input that cannot be read and `ValueError` or `TypeError` for misuse."""

from ._report import Report


class Error(Exception):
    """The base of rowcall's own exceptions."""


class LayoutError(Error, ValueError):
    """The layout is wrong. `path` is where, such as `$.records[0].fields[2].width`."""

    def __init__(self, message: str, path: str = "$") -> None:
        super().__init__(message)
        self.path = path


class InvalidFile(Error):
    """The file is not ok. The message shows the first problems, and `report` has the rest."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return self.report._summary()
