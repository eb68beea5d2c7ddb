"""Seeded random columns that look like business data: lengths vary, and some values are far commoner than others."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa


def vocabulary(words: str) -> list[str]:
    return words.split()


CITIES = vocabulary(
    "London Paris Zürich Oslo Madrid Rotterdam Málaga Leeds Köln Milan Rome Göteborg Dublin Lyon Antwerp Bern Porto "
    "Birmingham Århus Vienna Ulm Marseille Besançon Copenhagen Graz Hamburg Bilbao Düsseldorf Cork Thessaloniki"
)
ENGLISH = vocabulary(
    "the to and of a in for was on not pallet order with from delivery valve arrived invoice bracket two at steel "
    "replaced missing carrier depot after damaged seal bearing credit shipment requested warehouse gasket by late "
    "inspection confirmed returned coupling is specification flange 40mm M8 awaiting quantity temperature"
)
SPANISH = vocabulary(
    "de la en el y entrega almacén para con envío calle número según del dirección por señal cañería polígono nave "
    "recepción mañana muelle válvula tornillo pequeño aleación camión planta después frágil horario acceso línea"
)
COMPANIES = vocabulary(
    "Northern Supply Metals Works Freight Harbour Tools Co Foods Atlas Paper Valley Electric Mills Marine Union Glass "
    "Engineering Dairy Timber Ltd Logistics Orchard Chemical Quarry Instruments Textiles Inc Bay Pharmaceuticals"
)


class Draw:
    """Each method gives a column of `n` values."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._last_serial = 0

    def serial(self, n: int) -> pl.Series:
        """Rising numbers with gaps, carried on from the call before."""
        numbers = self._last_serial + self.rng.integers(1, 9, n).cumsum()
        self._last_serial = int(numbers[-1])
        return pl.Series(numbers)

    def between(self, n: int, low: int, high: int) -> pl.Series:
        return pl.Series(self.rng.integers(low, high + 1, n))

    def ints(self, n: int, digits: int) -> pl.Series:
        """Every length up to `digits` is as likely."""
        return pl.Series((10 ** self.rng.uniform(0, digits, n)).astype(np.int64))

    def chance(self, n: int, share: float) -> pl.Series:
        return pl.Series(self.rng.random(n) < share)

    def sparse(self, column: pl.Series, null_share: float) -> pl.Series:
        return column.set(self.chance(len(column), null_share), None)

    def pick(self, n: int, choices: Sequence[str]) -> pl.Series:
        """Earlier choices are commoner."""
        return pl.Series(choices).gather((self.rng.random(n) ** 1.6 * len(choices)).astype(np.uint32))

    def words(self, n: int, choices: Sequence[str], fewest: int, most: int) -> pl.Series:
        ends = np.concatenate([[0], self.rng.integers(fewest, most + 1, n).cumsum()])
        lists = pa.LargeListArray.from_arrays(ends, self.pick(int(ends[-1]), choices).to_arrow())
        return pl.Series(lists).list.join(" ")

    def codes(self, n: int, digits: int) -> pl.Series:
        return self.pick(n, ["A", "PX", "KT-", "B", "SRV", "Q7", "MLX-"]) + self.ints(n, digits).cast(pl.String)

    def money(self, n: int, negative_share: float = 0) -> pl.Series:
        """Mostly tens to thousands, and under a million."""
        cents = self.rng.lognormal(9.5, 2, n).clip(1, 99_999_999).astype(np.int64)
        cents[self.rng.random(n) < negative_share] *= -1
        return pl.select(pl.lit(pl.Series(cents)).cast(pl.Decimal(18, 0)) * Decimal("0.01")).to_series()

    def floats(self, n: int, fewest_places: int, most_places: int) -> pl.Series:
        scale = 10.0 ** self.rng.integers(fewest_places, most_places + 1, n)
        return pl.Series(np.rint(self.rng.normal(0, 1, n) * 10 ** self.rng.uniform(0, 4, n) * scale) / scale)

    def dates(self, n: int) -> pl.Series:
        return self.between(n, 16_500, 20_500).cast(pl.Date)

    def timestamps(self, n: int) -> pl.Series:
        return (self.between(n, 1_600_000_000, 1_780_000_000) * 1_000_000).cast(pl.Datetime("us"))
