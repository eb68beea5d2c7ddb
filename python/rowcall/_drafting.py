"""Drafts of a layout, from a sample or from another description of the file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal

from . import _native
from ._draft import Draft
from ._sources import OneSource, inputs_of


def _draft(native: _native.Draft) -> Draft:
    return Draft(native.json, tuple(native.notes), native.loads, native.fits)


def _opened(source: OneSource) -> AbstractContextManager[_native._Source]:
    found = inputs_of(source)
    if isinstance(found, list):
        raise ValueError("a layout is drafted from one file, not from a pattern or a list")
    return found.opened()


def infer(source: OneSource, *, encoding: str | None = None) -> Draft:
    """Drafts a layout from a data file, and checks the whole file against it.

    Raises `ValueError` if the file is empty, or is not text in this encoding.
    """
    with _opened(source) as native:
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
    if min(header_bytes, footer_bytes) < 0:
        raise ValueError("header_bytes and footer_bytes cannot be negative")
    branches = [
        (item, [str(value) for value in ([values] if isinstance(values, str | int) else values)])
        for item, values in (records or {}).items()
    ]
    framed = (encoding, framing, dict(rdw or {}), header_bytes, footer_bytes)
    with _opened(source) as native:
        return _draft(_native.import_copybook(native, *framed, tables, floats, byte_order, type_field, branches))


def import_ssis(source: OneSource, *, connection: str | None = None) -> Draft:
    """Drafts a layout from a flat-file connection of a `.dtsx` or `.conmgr`, and from the data flow that reads it.

    `connection` names one of several. Raises `ValueError` if there is no such connection, or the file is no package.
    """
    with _opened(source) as native:
        return _draft(_native.import_ssis(native, connection))


def import_table(
    source: OneSource,
    *,
    columns: Mapping[str, str | int] | None = None,
    first_position: Literal[0, 1] | None = None,
    ends: Literal["inclusive", "exclusive"] | None = None,
    point: Literal["implied", "written"] | None = None,
    century_start: int | None = None,
    tags: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Draft:
    """Drafts a fixed-width layout from a table of names, positions and types, saved as CSV in this `encoding`.

    The other options settle what a table leaves open. `columns` gives a heading, or a number from 1, for any of name,
    start, end, width, type, decimals, record and value. `tags` gives the text that marks each record's lines.
    Raises `ValueError` if the file is no such table, or its positions can be read in two ways.
    """
    if min(first_position or 0, century_start or 0) < 0:
        raise ValueError("first_position and century_start cannot be negative")
    roles = {role: str(column) for role, column in (columns or {}).items()}
    with _opened(source) as native:
        stated = (first_position, ends, point, century_start, dict(tags or {}), encoding)
        return _draft(_native.import_table(native, roles, *stated))
