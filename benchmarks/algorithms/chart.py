"""Draws the ratios in the tables of docs/algorithms.md as docs/algorithms.svg: chart.py

Those tables are what bench_algorithms prints, with a line "### DEVICE" above each.
"""

import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
SIZES = {"2^10": "#56b4e9", "2^16": "#0072b2", "2^20": "#009e73", "2^24": "#e69f00", "2^28": "#d55e00"}
WIDTH, LEFT, RIGHT, TOP, STEP = 790, 290, 760, 84, 19
LOWEST, HIGHEST = -6, 2  # Powers of two.


def rows(page: str) -> Iterator[tuple[str, list[float]]]:
    """Each device with no ratios, and each task with its ratios to its first rival."""
    task = ""
    for line in page.splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if line.startswith("### ") and line.endswith(("(cuda)", "(opencl)")):
            yield line[4:], []
        elif cells[1:2] == ["µs"]:
            task = cells[0]
        elif task and cells and cells[1].startswith("over "):
            yield f"{task} : {cells[1].removeprefix('over ')}", [float(cell) for cell in cells[2:-1]]
            task = ""


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def x_of(ratio: float) -> float:
    return LEFT + (RIGHT - LEFT) * (math.log2(max(ratio, 2.0**LOWEST)) - LOWEST) / (HIGHEST - LOWEST)


def chart(page: str) -> str:
    table = list(rows(page))
    bottom = TOP + STEP * len(table)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" font-family="sans-serif" '
        'font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(16, 26, "Time over the rival's. Left of the dark line, gputools is faster", 'font-size="16"'),
        text(16, 50, "Elements:"),
    ]
    parts += [text(90 + 64 * k, 50, f"● {size}", f'fill="{colour}"') for k, (size, colour) in enumerate(SIZES.items())]
    for power in range(LOWEST, HIGHEST + 1):
        x = x_of(2.0**power)
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{"#555" if power == 0 else "#ddd"}"/>')
        parts.append(text(x, bottom + 18, f"1/{2**-power}" if power < 0 else f"{2**power}", 'text-anchor="middle"'))
    for k, (label, ratios) in enumerate(table):
        y = TOP + STEP * k
        parts.append(text(28, y + 4, label) if ratios else text(16, y + 4, label, 'font-weight="bold"'))
        parts += [f'<circle cx="{x_of(ratio):.1f}" cy="{y}" r="4.5" fill="{colour}" fill-opacity="0.85"/>'
                  for ratio, colour in zip(ratios, SIZES.values())]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "algorithms.svg").write_text(chart((DOCS / "algorithms.md").read_text(encoding="utf-8")), encoding="utf-8")
