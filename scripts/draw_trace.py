"""Draws part of a GPUTOOLS_TRACE timeline as SVG, for docs/trace.md."""

import argparse
import json
from html import escape
from pathlib import Path

COLOURS = {"kernel": "#2a7ab9", "upload": "#e08a1e", "download": "#3d9a50", "wait": "#b9b9b9", "other": "#8a62b3"}
FONT = 'font-family="sans-serif" font-size="12"'
LEFT, WIDTH, ROW = 70, 800, 24


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(trace: Path, skipped: int, milliseconds: float) -> str:
    every = json.loads(trace.read_text())["traceEvents"]
    # A queue's name starts with its device's, which may be long.
    names = {event["tid"]: event["args"]["name"].rpartition(", ")[2] for event in every if event["ph"] == "M"}
    start = sorted(event["ts"] for event in every if event.get("cat") == "kernel")[skipped]
    span = milliseconds * 1000
    shown = [event for event in every if event["ph"] == "X" and -event["dur"] < event["ts"] - start < span]
    tracks = sorted({event["tid"] for event in shown})
    bottom = ROW * len(tracks) + 10
    parts = [text(LEFT - 8, ROW * row + 24, names[track], "end") for row, track in enumerate(tracks)]
    for event in sorted(shown, key=lambda event: -float(event["dur"])):
        left = max(event["ts"] - start, 0) * WIDTH / span
        right = min(event["ts"] + event["dur"] - start, span) * WIDTH / span
        colour = COLOURS.get(event["cat"]) or COLOURS.get(event["name"]) or COLOURS["other"]
        top = ROW * tracks.index(event["tid"]) + 10
        parts.append(box(LEFT + left, top, max(right - left - 0.5, 0.5), ROW - 4, colour))
    parts += [text(LEFT + WIDTH * i / 4, bottom + 14, f"{milliseconds * i / 4:g} ms", "middle") for i in range(5)]
    for i, (kind, colour) in enumerate(COLOURS.items()):
        parts += [box(LEFT + 110 * i, bottom + 28, 12, 12, colour), text(LEFT + 110 * i + 17, bottom + 38, kind)]
    size = LEFT + WIDTH + 30, bottom + 50
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size[0]} {size[1]}" {FONT}>'
    return "\n".join([head, box(0, 0, *size, "white"), *parts, "</svg>"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path)
    parser.add_argument("skipped", type=int, help="how many kernels run before the picture starts")
    parser.add_argument("milliseconds", type=float, help="how much time it shows")
    print(draw(**vars(parser.parse_args())))
