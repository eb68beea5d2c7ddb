"""The README's chart: for each input, a bar for rowcall and one for its fastest peer."""

from html import escape

from bench.reading import Race
from bench.report import number
from bench.session import library

WIDTH, LABELS, LONGEST_BAR, BAR, ROW, TOP = 820, 290, 360, 16, 44, 44


def bar(y: int, length: float, colour: str, label: str) -> str:
    return (
        f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="{BAR}" fill="{colour}"/>'
        f'<text x="{LABELS + length + 6:.1f}" y="{y + BAR - 4}">{label}</text>'
    )


def chart(races: list[Race], heading: str) -> str:
    scale = LONGEST_BAR / max(max(race.rowcall, *race.peers.values()) for race in races)
    height = TOP + ROW * len(races)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{WIDTH}" height="{height}" fill="#ffffff"/>',  # Legible on a dark page too.
        f'<text x="12" y="24" font-size="14" font-weight="bold">{escape(heading)}</text>',
    ]
    for index, race in enumerate(races):
        y, theirs = TOP + ROW * index, race.peers[race.best_peer]
        ours = f'rowcall {number(race.rowcall)} <tspan font-weight="bold">({race.ratio:.1f}x)</tspan>'
        shapes += [
            f'<text x="{LABELS - 10}" y="{y + BAR + 4}" text-anchor="end">{escape(race.title)}</text>',
            bar(y, race.rowcall * scale, "#0969da", ours),
            bar(y + BAR + 1, theirs * scale, "#afb8c1", f"{library(race.best_peer)} {number(theirs)}"),
        ]
    return "\n".join([*shapes, "</svg>\n"])
