"""One file at an HTTP or HTTPS address."""

from __future__ import annotations

import base64
import contextlib
import datetime as dt
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from urllib.parse import SplitResult, urljoin, urlsplit

import requests

from .._errors import LoadError
from .base import PIECE_BYTES, Access, Entry, NotThere, Remote, Write

_MOST_REDIRECTS = 10
_PORTS = {"http": 80, "https": 443}
_ABSENT = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class _Session(requests.Session):
    """Follows no redirect, and so never reads one's body: `Http` decides where a login may go."""

    def get_redirect_target(self, resp: requests.Response) -> None:
        return None


class Http(Remote):
    def __init__(self, address: SplitResult, access: Access, name: str) -> None:
        super().__init__(address, access)
        self._name = name
        self._url = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
        self._answer: requests.Response | None = None  # From the listing, kept so that a file costs one request.

    def close(self) -> None:
        if self._answer is not None:
            self._answer.close()
        self._answer = None

    def _list(self) -> list[Entry]:
        if self._answer is None:
            self._answer = self._get()
        return [Entry(self._name, _size_of(self._answer), _modified(self._answer))]

    def _look_again(self, entry: Entry) -> Entry | None:
        return entry  # One answer is one version of the file, and urllib3 checks its length.

    def _download(self, entry: Entry, write: Write) -> None:
        answer, self._answer = self._get() if self._answer is None else self._answer, None
        with answer:
            if answer.raw.length_remaining is None and not answer.raw.chunked and not self.access.trust_unsized:
                raise LoadError(f'{self.host} gives no length, so a cut file would pass; see "trust_unsized"')
            for piece in _pieces(answer):
                write(piece)

    def _delete(self, entry: Entry) -> None:
        raise LoadError("a file at an HTTP address cannot be deleted")

    def _get(self) -> requests.Response:
        url = self._url
        for _ in range(_MOST_REDIRECTS + 1):
            self.check_deadline()
            answer = self._request(url)
            if answer.status_code == HTTPStatus.OK:
                return answer
            answer.close()
            if not answer.is_redirect:
                status = f"answered {answer.status_code} {answer.reason}"
                if answer.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR or answer.status_code in _PASSING:
                    raise ConnectionError(status)
                raise (NotThere if answer.status_code in _ABSENT else LoadError)(f"{self.key} {status}")
            scheme, url = urlsplit(url).scheme, urljoin(url, answer.headers["Location"])
            if urlsplit(url).scheme not in (scheme, "https"):
                raise LoadError(f"{self.key} redirects from {scheme} to {urlsplit(url).scheme}")
        raise LoadError(f"{self.key} redirects more than {_MOST_REDIRECTS} times")

    def _request(self, url: str) -> requests.Response:
        def log_in(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if self.access.user and _may_have_login(self.address, urlsplit(request.url or "")):
                login = f"{self.access.user}:{self.access.password or ''}".encode()
                request.headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
            return request

        with _Session() as session:
            try:
                return session.get(
                    url,
                    auth=log_in,
                    headers={"Accept-Encoding": "identity"},
                    verify=str(self.access.ca_file) if self.access.ca_file else True,
                    timeout=self.silence,
                    stream=True,
                )
            except requests.ConnectionError as error:
                # The outer message quotes the address, whose query may be a signature from a redirect.
                reason = getattr(error.args[0], "reason", error)
                if "CERTIFICATE_VERIFY_FAILED" in str(reason):
                    raise LoadError(f"{urlsplit(url).hostname}: {reason}") from None
                raise ConnectionError(str(reason)) from None


def _may_have_login(stated: SplitResult, asked: SplitResult) -> bool:
    """Only the same server, or its own move to HTTPS."""
    ports = [None if address.port == _PORTS[address.scheme] else address.port for address in (stated, asked)]
    return _ascii_host(stated) == _ascii_host(asked) and ports[0] == ports[1]


def _ascii_host(address: SplitResult) -> bytes:
    return (address.hostname or "").encode("idna")


def _pieces(answer: requests.Response) -> Iterator[bytes]:
    """Each as soon as it comes, so that a trickle meets the time limit."""
    while piece := answer.raw.read1(PIECE_BYTES, decode_content=True):
        yield piece


def _size_of(answer: requests.Response) -> int | None:
    return None if "Content-Encoding" in answer.headers else answer.raw.length_remaining


def _modified(answer: requests.Response) -> dt.datetime | None:
    with contextlib.suppress(ValueError):
        moment = parsedate_to_datetime(answer.headers.get("Last-Modified", ""))
        return moment if moment.tzinfo else moment.replace(tzinfo=dt.timezone.utc)
    return None
