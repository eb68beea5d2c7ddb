import shutil

import pytest
from shell import ROOT, run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The working tree's files, as a repository outside the checkout."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Copy")
    return copy


@pytest.fixture(scope="session")
def examples(repository):
    return repository / "examples"
