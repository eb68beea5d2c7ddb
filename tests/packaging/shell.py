"""What the packaging tests share. `./dev test` runs them, once it has built build/ and made build/dist."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build"
SYSTEM_PATH = "/usr/bin:/bin"


def attempt(*words, env=None, **options):
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def run(*words, **options):
    done = attempt(*words, **options)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def package(pattern):
    (found,) = (BUILD / "dist").glob(pattern)
    return found


def needed(program):
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", program)))


def check_examples(examples, names, *folders):
    """With only these folders and the system's on the PATH."""
    path = os.pathsep.join([*map(str, folders), SYSTEM_PATH])
    for name in names:
        assert run(examples / name / "run", env={"PATH": path}) == (examples / name / "expected.txt").read_text()
