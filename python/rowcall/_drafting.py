"""Drafts of a layout, from a sample or from another description of the file."""

from __future__ import annotations

from . import _native
from ._draft import Draft
from ._sources import OneSource, inputs_of


def _draft(native: _native.Draft) -> Draft:
    return Draft(native.json, tuple(native.notes), native.loads, native.fits)


def infer(source: OneSource, *, encoding: str | None = None) -> Draft:
    """Drafts a layout from a data file, and checks the whole file against it.

    Raises `ValueError` if the file is empty, or is not text in this encoding.
    """
    found = inputs_of(source)
    if isinstance(found, list):
        raise ValueError("a layout is inferred from one file, not from a pattern or a list")
    with found.opened() as native:
        return _draft(_native.infer(native, encoding))
