"""What the command does only at a terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import time

import pytest
from command import COMMAND, run

LAYOUT = '{"format": "delimited", "records": [{"name": "r", "fields": [{"name": "a"}, {"name": "n", "type": "int"}]}]}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    (tmp_path / "layout.json").write_text(LAYOUT)
    (tmp_path / "bad.txt").write_text("漢" * 50 + ",1x\n")


def at_terminal(*arguments, pieces=()):
    """What a terminal of 60 columns gets. The pieces come slowly on standard input."""
    screen, line = pty.openpty()
    fcntl.ioctl(line, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    with subprocess.Popen([COMMAND, *arguments], stdin=subprocess.PIPE, stdout=line, stderr=line) as process:
        os.close(line)
        for piece in pieces:
            process.stdin.write(piece)
            process.stdin.flush()
            time.sleep(0.4)
    with os.fdopen(screen, "rb") as shown:
        text = b""
        try:
            while more := shown.read1():
                text += more
        except OSError:  # How a terminal says that its other end has closed.
            pass
    return text.decode().replace("\r\n", "\n")


def test_colour_is_for_a_terminal_alone(monkeypatch):
    arguments = ("check", "layout.json", "bad.txt")
    coloured = at_terminal(*arguments)
    assert "\x1b[1;31merror:\x1b[0m" in coloured
    assert "\x1b" not in run(*arguments).stdout
    for name, value in [("NO_COLOR", "1"), ("TERM", "dumb")]:
        with monkeypatch.context() as changed:
            changed.setenv(name, value)
            assert at_terminal(*arguments) == re.sub(r"\x1b\[[\d;]*m", "", coloured)


def test_an_excerpt_fits_the_terminal(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    line, carets = at_terminal("check", "layout.json", "bad.txt").split("\n")[1:3]
    assert line.endswith("漢,1x")
    assert len(line) + line.count("漢") == len(carets) <= 60


def test_a_long_run_shows_progress_and_wipes_it():
    shown = at_terminal("check", "layout.json", "-", "--json", pieces=[b"a,1\n" * 100_000] * 3)
    assert re.fullmatch(r"(\r\x1b\[K<stdin>: [\d.]+ MB, [\d.]+ MB/s)+\r\x1b\[K\{\"ok\":true.*\n", shown)
