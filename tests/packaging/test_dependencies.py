"""What rowcall needs of a system, and what it says when that is missing."""

import hashlib
import re
import shutil
import sys

import pytest
from shell import ROOT, attempt, run

INCLUDE = re.compile(r"^\s*#\s*include\s*<(.*)>", re.M)
THIRD_PARTY = re.compile(r"(boost|CLI|fast_float|fmt|hwy|pybind11)/|(datetime|simdjson|zlib|zstd\w*)\.h|pugixml\.hpp")


def includes(*folders):
    """Those that are neither rowcall's own nor the standard library's."""
    files = [file for folder in folders for file in (ROOT / folder).glob("**/*.[ch]pp")]
    found = {(str(file.relative_to(ROOT)), name) for file in files for name in INCLUDE.findall(file.read_text())}
    return {(file, name) for file, name in found if not re.fullmatch(r"rowcall/.*|(?!csignal)\w+", name)}


def test_the_public_headers_use_only_the_standard_library():
    assert includes("include") == set()


def test_system_calls_are_in_one_folder():
    callers = {file for file, name in includes("src", "python/src") if not THIRD_PARTY.match(name)}
    assert "src/os/file.cpp" in callers
    assert {file for file in callers if not file.startswith("src/os/")} == set()


def test_every_missing_library_is_named_with_its_package(tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ["hwy", "ZLIB"]]
    done = attempt("cmake", "-S", ROOT, "-B", tmp_path, "-DROWCALL_DOWNLOAD=OFF", *hidden)
    assert done.returncode and done.stdout.count("CMake Error") == 1
    assert "apt install libhwy-dev zlib1g-dev\n" in done.stdout and "conda-forge libhwy zlib\n" in done.stdout


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({"CXX": "no-such-compiler"}, "apt install g++"),
        ({"CMAKE_ARGS": "-DCMAKE_DISABLE_FIND_PACKAGE_Python=ON"}, "apt install python3-dev"),
        ({"CMAKE_ARGS": "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DROWCALL_DOWNLOAD=OFF"}, "apt install libfmt-dev"),
    ],
)
def test_pip_says_what_to_install(env, advice, tmp_path):
    done = attempt(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", ROOT, env=env, cwd=tmp_path)
    assert done.returncode and advice in done.stdout


@pytest.mark.parametrize("release", ["right", "altered", "absent"])
def test_a_pinned_release_is_built_or_its_package_is_named(release, tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/tiny.cpp").write_text("int tiny() { return 0; }")
    (tmp_path / "tiny/CMakeLists.txt").write_text("add_library(tiny tiny.cpp)")
    archive = tmp_path / shutil.make_archive(str(tmp_path / "tiny"), "gztar", tmp_path, "tiny")
    digest = hashlib.sha256(archive.read_bytes() if release == "right" else b"").hexdigest()
    if release == "absent":
        archive.unlink()
    (tmp_path / "main.cpp").write_text("int tiny(); int main() { return tiny(); }")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES CXX)
        include({ROOT}/cmake/require.cmake)
        rowcall_require(tiny tiny::tiny DEBIAN libtiny-dev CONDA tiny URL {archive.as_uri()} SHA256 {digest})
        rowcall_stop_if_missing()
        add_executable(user main.cpp)
        target_link_libraries(user tiny::tiny)""")
    done = attempt("cmake", "-B", "build", "-G", "Ninja", "-DROWCALL_DOWNLOAD=ON", cwd=tmp_path)
    if release == "right":
        run("ninja", "-C", tmp_path / "build")
        run(tmp_path / "build/user")
    else:
        assert done.returncode and "apt install libtiny-dev" in done.stdout
        assert ("SHA-256" in done.stdout) == (release == "altered")
