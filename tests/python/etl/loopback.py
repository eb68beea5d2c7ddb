"""Real servers on 127.0.0.1, each in a thread."""

import asyncio
import base64
import http.server
import ssl
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy

import asyncssh
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from bench.postgres import free_port

HOST, USER, PASSWORD = "127.0.0.1", "ana", "s3cr@t/ñ:x"
BASIC = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()


def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(authority / "server.pem")
    return context


@contextmanager
def in_thread(serve, stop):
    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop()
        thread.join()


@contextmanager
def ftp(folder, authority=None, **overrides):
    users = DummyAuthorizer()
    users.add_user(USER, PASSWORD, str(folder), perm="elrd")
    settings = {"authorizer": users, "auth_failed_timeout": 0, **overrides}
    if authority:
        settings |= {"certfile": str(authority / "server.pem"), "tls_control_required": True, "tls_data_required": True}
    server = FTPServer((HOST, 0), type("Handler", (TLS_FTPHandler if authority else FTPHandler,), settings), IOLoop())
    done = threading.Event()

    def serve():
        while not done.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    with in_thread(serve, done.set):
        yield f"{'ftps' if authority else 'ftp'}://{HOST}:{server.address[1]}"


@contextmanager
def sftp(folder, known_hosts, client_key=None):
    """Writes its key to the file `known_hosts`."""

    class Server(asyncssh.SSHServer):
        def password_auth_supported(self):
            return True

        def validate_password(self, username, password):
            return (username, password) == (USER, PASSWORD)

    async def listen():
        return await asyncssh.listen(
            HOST,
            0,
            server_factory=Server,
            server_host_keys=[key],
            authorized_client_keys=client_key and asyncssh.import_authorized_keys(client_key),
            sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(folder)),
        )

    key, loop = asyncssh.generate_private_key("ssh-ed25519"), asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    known_hosts.write_text(f"[{HOST}]:{server.get_port()} {key.export_public_key().decode()}")
    with in_thread(loop.run_forever, lambda: loop.call_soon_threadsafe(loop.stop)):
        yield f"sftp://{HOST}:{server.get_port()}"
    server.close()
    loop.run_until_complete(asyncio.sleep(0.02))
    loop.close()


@contextmanager
def web(pages, authority=None):
    """A page is its text, or a function that answers. Gives the address, and each request's path and login."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["Authorization"]))
            page = pages.get(self.path)
            if callable(page):
                page(self)
            else:
                self.answer(404 if page is None else 200, page or "not here")

        def answer(self, status, text="", **headers):
            self.send_response(status)
            for header, value in ({"Content_Length": len(text)} | headers).items():
                if value is not None:
                    self.send_header(header.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer((HOST, 0), Handler) as server:
        if authority:
            server.socket = tls(authority).wrap_socket(server.socket, server_side=True)
        with in_thread(lambda: server.serve_forever(0.01), server.shutdown):
            yield f"{'https' if authority else 'http'}://{HOST}:{server.server_port}", requests


@contextmanager
def smtp(**settings):
    """Gives the port, and each message with its recipients and whether its sender logged in."""
    received = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            message = message_from_bytes(envelope.content, policy=policy.default)
            received.append((message, envelope.rcpt_tos, bool(session.authenticated)))
            return "250 OK"

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"mail-secret", handled=False)

    controller = Controller(Handler(), HOST, free_port(), server_hostname="localhost", authenticator=check, **settings)
    controller.start()
    try:
        yield controller.port, received
    finally:
        controller.stop()
