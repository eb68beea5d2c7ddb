"""FTP, and FTPS: the same with TLS, on both connections and from before the login."""

from __future__ import annotations

import contextlib
import datetime as dt
import ftplib
import posixpath
import socket
import ssl
from urllib.parse import unquote

from .._errors import LoadError, StillWriting
from .base import PIECE_BYTES, Entry, NotThere, Remote, Write


class _FtpWithTls(ftplib.FTP_TLS):
    def ntransfercmd(self, cmd: str, rest: int | str | None = None) -> tuple[socket.socket, int | None]:
        """Most servers want the data connection to resume the TLS session, which ftplib does not do."""
        connection, size = ftplib.FTP.ntransfercmd(self, cmd, rest)
        session = self.sock.session if isinstance(self.sock, ssl.SSLSocket) else None
        return self.context.wrap_socket(connection, server_hostname=self.host, session=session), size


class Ftp(Remote):
    _ftp: ftplib.FTP | None = None
    _only: str | None = None  # The file that the address names.

    def close(self) -> None:
        if self._ftp:
            self._ftp.close()
        self._ftp = None

    def _connected(self) -> ftplib.FTP:
        if self._ftp is None:
            secure = self.address.scheme == "ftps"
            context = ssl.create_default_context(cafile=self.access.ca_file) if secure else None
            self._ftp = _FtpWithTls(context=context) if secure else ftplib.FTP()
            self._ftp.connect(self.host, self.address.port or ftplib.FTP_PORT, self.silence)
            try:
                self._ftp.login(self.access.user or "", self.access.password or "")
                if isinstance(self._ftp, ftplib.FTP_TLS):
                    self._ftp.prot_p()
            except ftplib.error_perm as error:
                raise LoadError(f"{self.host} refused {'TLS or ' if secure else ''}the login: {error}") from None
            self._enter(self._ftp, unquote(self.address.path).removeprefix("/"))
        return self._ftp

    def _enter(self, ftp: ftplib.FTP, path: str) -> None:
        try:
            ftp.cwd(path or ".")
        except ftplib.error_perm as refusal:
            folder, self._only = posixpath.split(path)
            with contextlib.suppress(ftplib.error_perm):
                ftp.cwd(folder or ".")
                if self._only and self._entry(ftp, self._only):
                    return
            raise NotThere(f"{self.key}: {refusal}") from None

    def _list(self) -> list[Entry]:
        ftp = self._connected()
        names = [self._only] if self._only else self._names(ftp)
        return [entry for name in names if (entry := self._entry(ftp, name))]

    def _names(self, ftp: ftplib.FTP) -> list[str]:
        names: list[str] = []

        def take(name: str) -> None:
            self.check_deadline()
            names.append(name.removeprefix("./"))

        try:
            ftp.retrlines("NLST", take)
        except (ftplib.error_perm, ftplib.error_temp) as error:
            if not any(words in str(error).lower() for words in ("no files", "no such file", "not found")):
                raise  # Some servers answer so for an empty folder.
        ftp.voidcmd("TYPE I")
        return names

    def _entry(self, ftp: ftplib.FTP, name: str) -> Entry | None:
        """By SIZE and MDTM, which more servers have than MLSD. None for a folder."""
        self.check_deadline()
        if not Entry(name).has_safe_name:
            return Entry(name)
        size = modified = None
        if self._only:
            ftp.voidcmd("TYPE I")
        try:
            size = ftp.size(name)
        except ftplib.error_perm as error:
            if str(error).startswith("550"):
                return None
            if not self.access.trust_unsized:
                raise LoadError(f'{self.host} gives no sizes, so a cut file would pass; see "trust_unsized"') from None
        with contextlib.suppress(ftplib.error_perm, ValueError):
            modified = dt.datetime.strptime(ftp.voidcmd(f"MDTM {name}")[4:18] + "Z", "%Y%m%d%H%M%S%z")
        return Entry(name, size, modified)

    def _look_again(self, entry: Entry) -> Entry | None:
        ftp = self._connected()
        ftp.voidcmd("TYPE I")
        return self._entry(ftp, entry.name)

    def _download(self, entry: Entry, write: Write) -> None:
        try:
            self._connected().retrbinary(f"RETR {entry.name}", write, PIECE_BYTES)
        except ftplib.error_perm as error:
            if self._look_again(entry) is None:
                raise StillWriting("it was moved away") from None
            raise LoadError(f"{self.host} refused the file: {error}") from None

    def _delete(self, entry: Entry) -> None:
        self._connected().delete(entry.name)
