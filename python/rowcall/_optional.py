"""Packages that only some calls need."""

import importlib
from typing import Any


def require(package: str, caller: str) -> Any:
    """Imports a package, or says what needs it and how to get it."""
    try:
        return importlib.import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(f"{caller} needs {package}: pip install {package}", name=package) from None
