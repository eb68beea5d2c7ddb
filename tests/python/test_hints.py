"""Files as people save them: where one is refused, the message names the cause."""

import unicodedata
from pathlib import Path

import pytest

import rowcall

EXAMPLES = Path(__file__).parents[2] / "examples"
PRICES = ("daily-prices", "inbox/prices-20260302.csv")
SUPPLIERS = ("suppliers", "suppliers_2026-03-02.txt")


@pytest.mark.parametrize(
    ("example", "old", "new", "cause"),
    [
        (PRICES, "0.12", "n/a", 'list it in "null"'),
        (PRICES, "0.12", "#DIV/0!", 'list it in "null"'),
        (PRICES, "0.12", "\uff10.\uff11\uff12", "its digits are full-width"),
        (SUPPLIERS, "Purchasing, cut", "Purchasing; cut", 'lacks the pattern of intro, "Supplier list of {sender}'),
        (SUPPLIERS, "Supplier list", "Supplier\xa0list", r"Supplier\u00A0list"),
        (("pump-tests", "bench7_20260302-1730.log"), "88213", '"88213"', "its quotes are part of the text"),
        (("consignments", "utf-8.txt"), "Gijón", unicodedata.normalize("NFD", "Gijón"), "composed form, NFC"),
    ],
)
def test_the_cause_is_named(example, old, new, cause):
    folder, name = example
    path = EXAMPLES / folder / name
    layout = rowcall.Layout(EXAMPLES / folder / "layout.json")
    options = {"name": path.name, "params": {"load_id": 1} if folder == "consignments" else {}}
    text = path.read_text(encoding="utf-8")
    assert cause not in str(rowcall.check(text.encode(), layout, **options))
    assert cause in str(rowcall.check(text.replace(old, new).encode(), layout, **options))
