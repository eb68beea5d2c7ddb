"""The sdist, the wheel that was built from it, and an install from a git URL."""

import re
import sys
import tarfile
import zipfile

import pybind11
import pytest
from shell import ROOT, check_examples, needed, package, run

RUN_TIMES = re.compile(r"(libc|libm|libstdc\+\+|libgcc_s|ld-linux[\w-]*)\.so\.\d+")
WITHOUT_EXTRAS = ["suppliers", "pump-tests", "consignments"]


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def check_installed(scripts, examples):
    check_examples(examples, WITHOUT_EXTRAS, scripts)
    for layout in ROOT.glob("src/catalog/*.json"):
        assert run(scripts / "rowcall", "layout", layout.stem).strip() == layout.read_text().strip()
    code = "import rowcall; rowcall.Layout('builtin:nacha'); print(rowcall.__file__)"
    assert run(scripts / "python", "-c", code, cwd=scripts).startswith(str(scripts.parent))


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    scripts = new_environment(tmp_path_factory.mktemp("wheel"))
    run(scripts / "pip", "install", "--no-index", package("*.whl"))
    return scripts


def test_the_wheel_runs_the_examples(scripts, examples):
    check_installed(scripts, examples)
    run(scripts / "pip", "install", "--no-compile", f"{package('*.whl')}[etl]")
    check_examples(examples, ["daily-prices"], scripts)


def test_the_wheel_needs_only_the_run_times(scripts):
    (site,) = scripts.parent.glob("lib/*/site-packages")
    carried = list(site.glob("rowcall.libs/*"))
    (module,) = site.glob("rowcall/_native*.so")
    for program in [module, site / "rowcall/bin/rowcall", *carried]:
        outside = needed(program) - {library.name for library in carried}
        assert outside and [name for name in outside if not RUN_TIMES.fullmatch(name)] == []
        assert "not found" not in run("ldd", program)
    assert re.findall(" T (.*)", run("nm", "--dynamic", "--defined-only", module)) == ["PyInit__native"]


def test_the_command_works_from_a_target_folder(tmp_path):
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path, package("*.whl"))
    assert "nacha" in run(tmp_path / "bin/rowcall", "layout", env={"PYTHONPATH": tmp_path})


def test_the_wheel_holds_the_package_and_the_licences():
    names = zipfile.ZipFile(package("*manylinux*.whl")).namelist()
    source = ROOT / "python"
    files = [path for path in source.glob("rowcall/**/*") if path.is_file() and path.suffix != ".pyc"]
    assert {str(path.relative_to(source)) for path in files} <= set(names)
    assert [name for name in names if name.endswith((".a", ".hpp", ".cmake", ".pc"))] == []
    linked = set(re.findall(r"rowcall_require\((\w+)", (ROOT / "cmake/dependencies.cmake").read_text()))
    credited = set(re.findall(r"dist-info/licenses/([\w.-]+)(?:/.+)?$", "\n".join(names), re.M))
    assert credited == linked - {"doctest", "benchmark"} | {"pybind11", "LICENSE", "Apache-2.0"}


def test_the_sdist_holds_nothing_that_was_built():
    with tarfile.open(package("*.tar.gz")) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
    assert "LICENSE" in names
    assert [name for name in names if re.search(r"^(build|dist|\.venv)/|\.(pyc|so|o|db)$", name)] == []


def test_the_packages_have_one_version():
    assert package("*.whl").name.split("-")[1] == package("*.deb").name.split("_")[1]


def test_pip_installs_from_a_git_url(tmp_path, repository, examples):
    scripts = new_environment(tmp_path / "environment")
    # The wheel's flags and paths, so that ccache has the objects.
    cached = {
        "TMPDIR": tmp_path,
        "CCACHE_BASEDIR": tmp_path,
        "SKBUILD_BUILD_DIR": "build",
        "CMAKE_ARGS": f"-DROWCALL_WERROR=ON -DROWCALL_DOWNLOAD=OFF -Dpybind11_DIR={pybind11.get_cmake_dir()}",
    }
    run(scripts / "pip", "install", f"git+{repository.as_uri()}", env=cached, cwd=tmp_path)
    check_installed(scripts, examples)
