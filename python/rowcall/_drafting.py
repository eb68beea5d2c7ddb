"""Drafts of a layout, from a sample or from another description of the file."""

from __future__ import annotations

from . import _native
from ._draft import Draft


def _draft(native: _native.Draft) -> Draft:
    return Draft(native.json, tuple(native.notes), native.loads)
