"""Draws the add job's times as SVG."""

import math
from html import escape

from results import SIZES, Results

# Each series is its label, its cases, its colour and its dash pattern.
SERIES = (
    ("gputools, CUDA", "cuda/add/gputools", "#0072b2", ""),
    ("gputools, OpenCL", "opencl/add/gputools", "#0072b2", "6 4"),
    ("CUDA runtime, pooled", "cuda/add/runtime", "#009e73", ""),
    ("CuPy", "cuda/add/cupy", "#cc79a7", ""),
    ("Driver, live buffers", "cuda/add/raw", "#d55e00", ""),
    ("Boost.Compute", "opencl/add/boost", "#e69f00", "6 4"),
)
WIDTH, HEIGHT = 790, 400
LEFT, RIGHT, TOP, BOTTOM = 56, 560, 68, 344


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def line(points: list[tuple[float, float]], colour: str, width: float, dashes: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            f'stroke-dasharray="{dashes or "none"}"/>')


def chart(results: Results) -> str:
    ratios = {
        cases: [results.median(f"{cases}/{size}") / results.median(f"cuda/add/floor/{size}") for size in SIZES]
        for _, cases, _, _ in SERIES
        if f"{cases}/{SIZES[0]}" in results.samples
    }
    powers = [math.log2(ratio) for series in ratios.values() for ratio in series]
    lowest, highest = min(0, math.floor(min(powers))), math.ceil(max(powers))

    def x_of(size: int) -> float:
        return LEFT + (RIGHT - LEFT) * (size - SIZES[0]) / (SIZES[-1] - SIZES[0])

    def y_of(ratio: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (math.log2(ratio) - lowest) / (highest - lowest)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
        'font-size="13" fill="#222">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text(16, 26, "The add job from ordinary host memory: time over the pinned floor", 'font-size="16"'),
        text(16, 46, f"Lower is better. {results.machine['device_cuda']}, medians of one run.", 'fill="#666"'),
        text((LEFT + RIGHT) / 2, BOTTOM + 44, "32-bit elements", 'text-anchor="middle"'),
    ]
    for ratio in (2.0**power for power in range(lowest, highest + 1)):
        parts.append(line([(LEFT, y_of(ratio)), (RIGHT, y_of(ratio))], "#555" if ratio == 1 else "#ddd", 1))
        parts.append(text(LEFT - 8, y_of(ratio) + 4, f"{ratio:g}×", 'text-anchor="end"'))
    parts += [text(x_of(size), BOTTOM + 22, f"2^{size}", 'text-anchor="middle"') for size in SIZES]

    drawn = sorted((series for series in SERIES if series[1] in ratios), key=lambda series: -ratios[series[1]][-1])
    label_y = 0.0
    for label, cases, colour, dashes in drawn:
        points = [(x_of(size), y_of(ratio)) for size, ratio in zip(SIZES, ratios[cases])]
        parts.append(line(points, colour, 3 if "gputools" in label else 1.5, dashes))
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{colour}"/>' for x, y in points]
        label_y = max(points[-1][1] + 4, label_y + 16)
        parts.append(text(RIGHT + 10, label_y, f"{label} {ratios[cases][-1]:.2f}×", f'fill="{colour}"'))
    return "\n".join([*parts, "</svg>"])
