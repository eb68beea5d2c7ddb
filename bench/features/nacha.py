"""A valid NACHA file of mixed entry classes."""

from collections import Counter

from bench.draw import CITIES, COMPANIES, ENGLISH
from bench.features.feature import Feature, Writer

ORIGIN = "09100001"
CLASSES = {"PPD": 40, "CCD": 20, "WEB": 20, "TEL": 5, "CTX": 5, "POS": 5, "IAT": 5}  # With their shares of batches.
TOWNS = [city.upper() for city in CITIES if city.isascii()]
HASH_MODULUS = 10**10


def put(out: Writer, record: str, text: str) -> None:
    out.put(f"{text:94}\n", **{record: 1})


def addenda(out: Writer, entry_class: str, name: str, trace: str) -> list[tuple[str, str]]:
    """Each as its record's name and its text."""
    rng, town, sequence = out.rng, out.rng.choice(TOWNS), trace[-7:]
    if entry_class == "IAT":
        street, bank = f"{rng.randrange(999)} {out.words(COMPANIES, 1, 2)} Road", out.words(COMPANIES, 1, 2)
        records = [
            ("iat_payment", f"710BUS{out.cents():018}{'':22}{name}"),
            ("iat_originator", f"711{out.words(COMPANIES, 1, 2):35}{street}"),
            ("iat_place", f"712{town + '*':35}US*{rng.randrange(99999):05}\\"),
            ("iat_bank", f"713{bank:35}01{ORIGIN:34}US"),
            ("iat_bank", f"714{bank:35}02{rng.randrange(10**9):<34}GB"),
            ("iat_receiver", f"715{rng.randrange(10**9):<15}{street}"),
            ("iat_place", f"716{town + '*':35}GB*{rng.randrange(99999):05}\\"),
        ]
        return [(record, f"{text:87}{sequence}") for record, text in records]
    if entry_class == "POS":
        return [("terminal", f"702{'':10}{rng.randrange(10**12):012}0301{'':6}{name:27}{town:15}VA{trace}")]
    count = rng.randint(1, 4) if entry_class == "CTX" else entry_class != "TEL" and rng.random() < 0.15
    return [("addenda", f"705{out.words(ENGLISH, 2, 12):80.80}{n + 1:04}{sequence}") for n in range(count)]


def entry(out: Writer, entry_class: str) -> Counter[str]:
    """Gives what it adds to the controls."""
    rng = out.rng
    bank, code, cents = f"{rng.randrange(10**6, 33 * 10**6):08}", rng.choice([22, 22, 27, 32, 37]), out.cents()
    digit = -sum(int(digit) * weight for digit, weight in zip(bank, (3, 7, 1, 3, 7, 1, 3, 7), strict=True)) % 10
    account, name = str(rng.randrange(10 ** rng.randint(5, 14))), out.words(COMPANIES, 1, 3)[:22]
    trace, reference = f"{ORIGIN}{out.kept['entry'] % 10**7:07}", str(rng.randrange(10**8))
    following = addenda(out, entry_class, name, trace)
    if entry_class == "IAT":
        middle = f"{len(following):04}{'':13}{cents:010}{account}"
    else:
        receiver = f"{len(following):04}{name:.16}" if entry_class == "CTX" else name
        middle = f"{account:17}{cents:010}{reference:15}{receiver}"
    put(out, "entry", f"6{code}{bank}{digit}{middle:66}{bool(following):d}{trace}")
    for record, text in following:
        put(out, record, text)
    return Counter({"count": 1 + len(following), "hash": int(bank), "debits" if code % 10 >= 5 else "credits": cents})


def controls(totals: Counter[str]) -> str:
    return f"{totals['hash'] % HASH_MODULUS:010}{totals['debits']:012}{totals['credits']:012}"


def nacha(out: Writer) -> None:
    rng, whole = out.rng, Counter[str]()
    put(out, "file_header", f"101 091000019 1234567802603010930A094101{'HARBOUR CLEARING':23}NORTHERN SUPPLY")
    while out.has_room:
        (entry_class,) = rng.choices(list(CLASSES), list(CLASSES.values()))
        company, end = rng.randrange(10**9, 10**10), f"{ORIGIN}{out.kept['batch'] + 1:07}"
        who, dated = out.words(COMPANIES, 1, 2)[:16], ""
        if entry_class == "IAT":
            who, dated = f"{'':16}FF3{'':15}GB", "USDGBP"
        put(out, "batch", f"5200{who:36}{company}{entry_class}{'INVOICE':10}{dated:6}{out.day():%y%m%d}   1{end}")
        totals = Counter[str]()
        for _ in range(out.few(2000)):
            totals.update(entry(out, entry_class))
        put(out, "batch_control", f"8200{totals['count']:06}{controls(totals)}{company}{'':25}{end}")
        whole.update(totals)
    lines = out.kept.total() + 1
    put(out, "file_control", f"9{out.kept['batch']:06}{-(-lines // 10):06}{whole['count']:08}{controls(whole)}")
    out.put(("9" * 94 + "\n") * (-lines % 10))


NACHA = Feature("nacha", "Payments of seven classes, with every control checked", "builtin:nacha", nacha)
