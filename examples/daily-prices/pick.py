"""Reads the price list of the day given as YYYY-MM-DD, or of today."""

import sys
from datetime import date
from pathlib import Path

import rowcall

day = date.fromisoformat(sys.argv[1]) if sys.argv[1:] else date.today()
path = Path("inbox", f"prices-{day:%Y%m%d}.csv")
if not path.exists():
    print(f"No file arrived for {day}.")
    sys.exit(3)
for row in rowcall.read(path, "layout.json")["price"].to_pylist():
    print(*row.values())
