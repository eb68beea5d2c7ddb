"""Starts the service, and sends it an upload three times, a few bytes at a time."""

import socket
import subprocess
from pathlib import Path


def send(port: int, upload: bytes) -> str:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(upload), 5):
            connection.sendall(upload[start : start + 5])
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile() as answer:
            return answer.read()


whole = Path("upload.txt").read_bytes()
uploads = {
    "Broken off": whole[: whole.index(b"END")],
    "With a wrong digit": whole.replace(b"412.5", b"472.5"),
    "Whole": whole,
}
with subprocess.Popen(["meter_service"], stdout=subprocess.PIPE, text=True) as service:
    assert service.stdout
    try:
        port = int(service.stdout.readline().split()[-1])
        for label, upload in uploads.items():
            print(f"{label}: {send(port, upload)}", end="")
    finally:
        service.terminate()
    print("The service's log:", service.stdout.read(), sep="\n", end="")
