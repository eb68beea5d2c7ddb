"""Drafts of a layout, from a sample or from another description of the file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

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


def import_copybook(
    source: OneSource,
    *,
    encoding: str | None = None,
    framing: Literal["lines", "length", "rdw"] | None = None,
    rdw: Mapping[str, bool] | None = None,
    header_bytes: int = 0,
    footer_bytes: int = 0,
    tables: Literal["full", "shrunk"] | None = None,
    floats: Literal["ibm", "ieee"] | None = None,
    byte_order: Literal["big", "little"] | None = None,
    type_field: str | None = None,
    records: Mapping[str, str | int | Sequence[str | int]] | None = None,
) -> Draft:
    """Drafts a layout from a COBOL copybook. The options describe the data file; any that is left out stays open.

    `rdw` has the keys that it has in a layout. `records` gives, for each REDEFINES or level 01 that is a record type,
    the value or values of `type_field` that pick it. Raises `ValueError` if the copybook cannot be read.
    """
    found = inputs_of(source)
    if isinstance(found, list):
        raise ValueError("a layout is imported from one file, not from a pattern or a list")
    if min(header_bytes, footer_bytes) < 0:
        raise ValueError("header_bytes and footer_bytes cannot be negative")
    branches = [
        (item, [str(value) for value in ([values] if isinstance(values, str | int) else values)])
        for item, values in (records or {}).items()
    ]
    framed = (encoding, framing, dict(rdw or {}), header_bytes, footer_bytes)
    with found.opened() as native:
        return _draft(_native.import_copybook(native, *framed, tables, floats, byte_order, type_field, branches))
