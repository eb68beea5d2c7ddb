"""What goes wrong in a run, and the exit status of each kind."""

import rowcall

NOT_OK, BAD_JOB, NO_FILE, BROKEN = 1, 2, 3, 4


class JobError(rowcall.Error, ValueError):
    """The job is wrong. The message starts with the place, such as `$.feeds[0].mode`."""

    exit_status = BAD_JOB


class LoadError(rowcall.Error):
    """A source, a database or a mail server refused. Trying again at once would not help."""


class Unreadable(rowcall.Error):
    """A file's own bytes are at fault, as in a cut gzip stream, so that there is not even a report."""


class StillWriting(rowcall.Error):
    """A file changed or went away while it was in use."""


def exit_status_of(error: Exception) -> int:
    if isinstance(error, rowcall.InvalidFile | Unreadable):
        return NOT_OK
    return BAD_JOB if isinstance(error, JobError | rowcall.LayoutError) else BROKEN


def message_of(error: Exception) -> str:
    return str(error).strip() or type(error).__name__
