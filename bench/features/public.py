"""Files in the public formats that have a built-in layout."""

import calendar
import itertools
import textwrap
from datetime import timedelta

from bench.draw import COMPANIES, ENGLISH
from bench.features.feature import Feature, Writer

ELEMENTS = {"TMAX": (-50, 380), "TMIN": (-220, 210), "PRCP": (0, 300), "SNWD": (0, 90)}


def ghcn_daily(out: Writer) -> None:
    """One day in twelve has no value."""
    rng = out.rng
    while out.has_room:
        station, first = f"USC00{rng.randrange(10**6):06}", rng.randrange(1900, 2020)
        for year, month, element in itertools.product(range(first, first + 5), range(1, 13), ELEMENTS):
            low, high = ELEMENTS[element]
            days = [
                f"{int(low + rng.random() * (high - low)):5} {'I' if rng.random() < 0.01 else ' '}7"
                if rng.random() > 1 / 12
                else "-9999   "
                for _ in range(calendar.monthrange(year, month)[1])
            ]
            line = f"{station}{year}{month:02}{element}{''.join(days)}{'-9999   ' * (31 - len(days))}\n"
            out.put(line, month=1, day=31 - line.count("-9999"))


def nem12(out: Writer) -> None:
    rng = out.rng
    out.put("100,NEM12,202603010400,METERCO,RETAILER\r\n", header=1)
    while out.has_room:
        minutes, suffix, first = rng.choice([30, 30, 15, 5]), rng.choice(["E1", "B1"]), out.day()
        readings, meter = 1440 // minutes, rng.randrange(10**9, 10**10)
        out.put(f"200,{meter},E1B1,1,{suffix},N1,M{meter % 10**7},kWh,{minutes},\r\n", channel=1)
        for day in (first + timedelta(days) for days in range(rng.randint(1, 31))):
            values = ",".join([f"{rng.expovariate(0.8):.3f}" for _ in range(readings)])
            quality = "V" if rng.random() < 0.05 else "A"
            out.put(f"300,{day:%Y%m%d},{values},{quality},,,{day:%Y%m%d}235000,\r\n", day=1, reading=readings)
            if quality == "V":
                last = rng.randrange(1, readings)
                out.put(f"400,1,{last},A,,\r\n400,{last + 1},{readings},S14,32,\r\n", event=2)
    out.put("900\r\n", trailer=1)


def bai2_account(out: Writer) -> tuple[int, int]:
    """Gives its control total and its number of lines."""
    rng = out.rng
    opening, closing, credits = out.cents(), out.cents(), out.cents()
    head = f"03,{rng.randrange(10**10)},USD,010,{opening},,,015,{closing},,/\n88,100,{credits},{out.few(99)},Z/\n"
    out.put(head, account=1, summary=3)
    total, lines = opening + closing + credits, 3
    for _ in range(out.few(500)):
        amount, funds = out.cents(), rng.choice("0000ZZ1SVD")
        now, later = amount // 2, amount - amount // 2
        funds += {"S": f",{now},{later},0", "V": f",{out.day():%y%m%d},1200", "D": f",2,0,{now},3,{later}"}.get(
            funds, ""
        )
        text = f"16,{rng.choice([142, 165, 195, 451, 475])},{amount},{funds},{rng.randrange(10**12)},"
        text += f"{rng.randrange(10**6)},{out.words(COMPANIES, 1, 3)}/\n"
        text += "".join(f"88,{out.words(ENGLISH, 2, 8)}/\n" for _ in range(rng.choice([0, 0, 0, 1, 1, 2])))
        out.put(text, transaction=1, transaction_availability=2 * funds.startswith("D"))
        total, lines = total + amount, lines + text.count("\n")
    out.put(f"49,{total},{lines}/\n", account_trailer=1)
    return total, lines


def bai2(out: Writer) -> None:
    out.put("01,122099999,123456789,260301,0200,1,,,2/\n", file_header=1)
    file_total, file_lines = 0, 2
    while out.has_room:
        out.put(f"02,123456789,122099999,1,{out.day():%y%m%d},2359,USD,2/\n", group=1)
        totals, lines = zip(*(bai2_account(out) for _ in range(out.rng.randint(1, 12))), strict=True)
        out.put(f"98,{sum(totals)},{len(totals)},{sum(lines) + 2}/\n", group_trailer=1)
        file_total, file_lines = file_total + sum(totals), file_lines + sum(lines) + 2
    out.put(f"99,{file_total},{out.kept['group']},{file_lines}/\n", file_trailer=1)


def deb822(out: Writer) -> None:
    """Like a Packages index that has the long descriptions."""
    rng = out.rng
    paragraphs = [textwrap.indent(textwrap.fill(out.words(ENGLISH, 8, 60), 76), " ") for _ in range(2000)]
    while out.has_room:
        name, version = out.words(ENGLISH, 1, 3).replace(" ", "-"), f"{rng.randrange(9)}.{rng.randrange(40)}-1"
        needs = [f"lib{word} (>= {rng.randrange(30)})" for word in out.words(ENGLISH, 1, 9).split()]
        description = "\n .\n".join(rng.choices(paragraphs, k=rng.randint(1, 3)))
        pairs = {
            "Package": name,
            "Version": version,
            "Installed-Size": out.cents(),
            "Maintainer": f"{out.words(COMPANIES, 1, 3)} <{name}@example.org>",
            "Architecture": rng.choice(["amd64", "all"]),
            "Depends": ", ".join(needs) if rng.random() < 0.85 else None,
            "Description": f"{out.words(ENGLISH, 3, 8)}\n{description}",
            "Homepage": f"https://example.org/{name}" if rng.random() < 0.7 else None,
            "Section": rng.choice(["libs", "devel", "utils", "net"]),
            "Priority": "optional",
            "Filename": f"pool/main/{name[0]}/{name}/{name}_{version}.deb",
            "Size": out.cents(),
            "SHA256": rng.randbytes(32).hex(),
        }
        others = {"MD5sum": rng.randbytes(16).hex()} | ({"Multi-Arch": "same"} if rng.random() < 0.35 else {})
        text = "".join(f"{key}: {value}\n" for key, value in (pairs | others).items() if value)
        out.put(text + "\n", package=1, package_field=len(others))


FEATURES = [
    Feature("ghcn-daily", "A fixed-width group, 31 times", "builtin:ghcn-daily", ghcn_daily),
    Feature("nem12", "A delimited group, counted by its parent", "builtin:nem12", nem12),
    Feature("bai2", "Continuations, a terminator, and fields chosen by `when`", "builtin:bai2", bai2),
    Feature("deb822", "Key=value with continued lines", "builtin:deb822", deb822),
]
