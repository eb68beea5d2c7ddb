"""SFTP, from a server whose key is known."""

from __future__ import annotations

import logging
import posixpath
import socket
import stat
from urllib.parse import unquote

import paramiko

from .._errors import LoadError, StillWriting
from .base import Entry, NotThere, Remote, Write, from_timestamp

_WINDOW_BYTES = 4 << 20  # Asked for at a time: enough to hide the latency, and all that is held in memory.
_REQUEST_BYTES = 32 << 10

# Or each fault, which the outcome already tells, is also printed with its traceback.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


class _RefuseUnknownHosts(paramiko.MissingHostKeyPolicy):
    def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
        raise LoadError(f'the key of {hostname} ({key.get_name()} {key.fingerprint}) is not in "known_hosts"')


class Sftp(Remote):
    _ssh: paramiko.SSHClient | None = None
    _sftp: paramiko.SFTPClient | None = None
    _folder = ""

    def close(self) -> None:
        if self._ssh:
            self._ssh.close()
        self._ssh = self._sftp = None

    def _connected(self) -> paramiko.SFTPClient:
        if self._sftp is None:
            access, port = self.access, self.address.port or 22
            self._ssh = paramiko.SSHClient()
            self._ssh.load_system_host_keys(str(access.known_hosts) if access.known_hosts else None)
            self._ssh.set_missing_host_key_policy(_RefuseUnknownHosts())
            has_login = bool(access.password or access.key_file)
            try:
                self._ssh.connect(
                    self.host,
                    port,
                    access.user or None,
                    access.password or None,
                    key_filename=str(access.key_file) if access.key_file else None,
                    allow_agent=not has_login,
                    look_for_keys=not has_login,
                    sock=socket.create_connection((self.host, port), self.silence),
                    timeout=self.silence,
                    banner_timeout=self.silence,
                    auth_timeout=self.silence,
                    channel_timeout=self.silence,
                )
            except paramiko.BadHostKeyException:
                raise LoadError(f'the key of {self.host} differs from that in "known_hosts"') from None
            except paramiko.AuthenticationException as error:
                raise LoadError(f"{self.host} refused the login: {error}") from None
            self._sftp = self._open_channel(self._ssh)
        return self._sftp

    def _open_channel(self, ssh: paramiko.SSHClient) -> paramiko.SFTPClient:
        """As `open_sftp`, which would wait for ever for the server's first answer."""
        if (transport := ssh.get_transport()) is None:
            raise ConnectionError("the connection was closed")
        channel = transport.open_session(timeout=self.silence)
        channel.settimeout(self.silence)
        channel.invoke_subsystem("sftp")
        return paramiko.SFTPClient(channel)

    def _list(self) -> list[Entry]:
        path = unquote(self.address.path) or "/~"
        path = "." + path[2:] if path == "/~" or path.startswith("/~/") else path
        sftp = self._connected()
        try:
            is_folder = stat.S_ISDIR(sftp.stat(path).st_mode or 0)
        except FileNotFoundError:
            raise NotThere(f"there is no {self.key}") from None
        self._folder, name = (path, "") if is_folder else posixpath.split(path)
        if not is_folder:
            return list(filter(None, [self._look_again(Entry(name))]))
        return list(filter(None, map(self._listed, sftp.listdir_attr(path))))

    def _listed(self, found: paramiko.SFTPAttributes) -> Entry | None:
        self.check_deadline()
        entry = Entry(found.filename)
        if not entry.has_safe_name:
            return entry
        return self._look_again(entry) if stat.S_ISLNK(found.st_mode or 0) else _entry(entry.name, found)

    def _look_again(self, entry: Entry) -> Entry | None:
        sftp = self._connected()
        try:
            return _entry(entry.name, sftp.stat(self._path(entry)))
        except FileNotFoundError:
            return None

    def _download(self, entry: Entry, write: Write) -> None:
        sftp = self._connected()
        if entry.size is None:
            raise LoadError(f"{self.host} gives no sizes, so a cut file would pass")
        try:
            file = sftp.open(self._path(entry), "rb")
        except FileNotFoundError:
            raise StillWriting("it was moved away") from None
        with file:
            for window in range(0, entry.size, _WINDOW_BYTES):
                end = min(window + _WINDOW_BYTES, entry.size)
                for piece in file.readv(
                    [(at, min(_REQUEST_BYTES, end - at)) for at in range(window, end, _REQUEST_BYTES)]
                ):
                    write(piece)

    def _delete(self, entry: Entry) -> None:
        self._connected().remove(self._path(entry))

    def _path(self, entry: Entry) -> str:
        return posixpath.join(self._folder, entry.name)


def _entry(name: str, found: paramiko.SFTPAttributes) -> Entry | None:
    mode = found.st_mode
    if mode is not None and stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return None
    return Entry(
        name,
        found.st_size,
        modified=from_timestamp(found.st_mtime),
        accessed=from_timestamp(found.st_atime),
        read_only=None if mode is None else not mode & 0o222,
    )
