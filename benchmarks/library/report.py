"""Prints each measured figure beside its target: report.py RESULTS.json"""

import sys
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

from results import SIZES, Results


class Row(NamedTuple):
    """A figure of `ours`: alone, or over or under the least of `rivals`."""

    title: str
    ours: str
    rivals: tuple[str, ...] = ()
    at_most: Optional[float] = None  # ours, or ours over the rival's
    at_least: Optional[float] = None  # the rival's over ours


def add_job_rows() -> Iterator[Row]:
    def row(title: str, device: str, size: int, *rivals: str, **target: Optional[float]) -> Row:
        names = (rival if "/" in rival else f"{device}/add/{rival}" for rival in rivals)
        return Row(f"{title} 2^{size}", f"{device}/add/gputools/{size}", tuple(f"{n}/{size}" for n in names), **target)

    for title, rival in (("alone", "raw_alone"), ("beside live buffers", "raw")):
        for size in SIZES:
            yield row(f"CUDA add : plain driver {title},", "cuda", size, rival, at_least=5 if size == 26 else 2)
    for size, limit in ((10, 1.6), (20, 2.5), (26, 1.35)):
        yield row("CUDA add : floor,", "cuda", size, "floor", at_most=limit)
    peers = ("opencl/add/boost", "cupy", "runtime")
    yield row("CUDA add : best peer,", "cuda", 10, *peers, at_most=1.1)
    for size, gain in ((20, 1.5), (23, 4), (26, 4)):
        yield row("CUDA add : best peer,", "cuda", size, *peers, at_least=gain)
    for size in SIZES:
        yield row("OpenCL add : Boost.Compute,", "opencl", size, "boost", at_least=4 if size == 26 else 2)
    for size in SIZES:
        yield row("CPU add : raw OpenCL,", "cpu", size, "raw", at_least=1)
    for size in SIZES:
        yield row("CUDA add on 2 cores : preallocated,", "two_cores_cuda", size, "preallocated", at_least=1)


def rows() -> Iterator[Row]:
    yield from add_job_rows()
    yield Row("Stream of jobs : floor", "cuda/stream/gputools", ("cuda/stream/floor",), at_least=1.25)
    yield Row("Replay : raw launches", "cuda/replay/gputools", ("cuda/launch/raw",), at_least=4)
    yield Row("read_buffer : plain copy", "cuda/read/gputools", ("cuda/read/raw",), at_least=2.5)
    yield Row("8 threads : raw streams", "cuda/threads/gputools", ("cuda/threads/raw",), at_least=0.9)
    yield Row("Start : raw driver", "cuda/start/gputools", ("cuda/start/raw",), at_most=1.1)
    yield Row("Cache hit, us", "cuda/start/from_source", at_most=2000)
    yield Row("Cache hit loads NVRTC", "cuda/start/nvrtc_loaded", at_most=0)
    for device, label in (("cuda", "CUDA"), ("opencl", "OpenCL"), ("cpu", "CPU")):
        yield Row(f"{label} launch : raw", f"{device}/launch/gputools", (f"{device}/launch/raw",), at_most=1.05)
        yield Row(f"{label} launch, allocations", f"{device}/launch/gputools/allocations", at_most=0)
        yield Row(f"{label} empty run, us", f"{device}/empty_run/gputools", at_most=1)
        yield Row(f"{label} create and free, us", f"{device}/buffer/gputools", at_most=0.3)
        yield Row(f"{label} staging, MiB", f"{device}/memory/staging", at_most=64)
        # "None" needs a tolerance: the driver's own threads wake, and the allocator keeps a few pages.
        yield Row(f"{label} idle, % of a core", f"{device}/memory/idle_cpu", at_most=1)
        yield Row(f"{label} host growth, MiB", f"{device}/memory/host_growth", at_most=1)
        yield Row(f"{label} device growth, MiB", f"{device}/memory/device_growth", at_most=0)
    for level in ("O0", "O2"):
        yield Row(f"core.hpp : CLHPP, -{level}", f"compile/{level}/core", (f"compile/{level}/clhpp",), at_most=1.5)
        yield Row(f"gputools.hpp : Boost.Compute, -{level}", f"compile/{level}/full",
                  (f"compile/{level}/boost",), at_most=2)
        yield Row(f"The same with extern template, -{level}", f"compile/{level}/extern",
                  (f"compile/{level}/boost",), at_most=2)


def number(figure: float) -> str:
    return f"{figure:.0f}" if figure >= 1000 else f"{figure:.3g}"


def judged(results: Results, row: Row) -> Optional[list[str]]:
    rivals = [name for name in row.rivals if name in results.samples]
    if row.ours not in results.samples or (row.rivals and not rivals):
        return None
    figure = results.median(row.ours)
    times = ""
    if rivals:
        rival = min(rivals, key=results.median)
        ours, theirs = figure, results.median(rival)
        figure = theirs / ours if row.at_least else ours / theirs
        times = f"{number(ours)} : {number(theirs)} ~{max(results.spread(row.ours), results.spread(rival)):.0%}"
    if row.at_least:
        shown, target, met = f"{figure:.2f}x speed", f">= {row.at_least}", figure >= row.at_least
    else:
        assert row.at_most is not None
        shown = f"{figure:.2f}x time" if rivals else number(figure)
        target, met = f"<= {row.at_most}", figure <= row.at_most
    return [row.title, shown, target, "met" if met else "SHORT", times]


def verdicts(results: Results) -> list[list[str]]:
    heading = ["gputools : rival", "Figure", "Target", "Verdict", "Times, us ~spread"]
    return [heading, *(cells for row in rows() if (cells := judged(results, row)))]


def add_job_times(results: Results) -> list[list[str]]:
    table = [["Add job, us", *(f"2^{size}" for size in SIZES)]]
    names = {name.rpartition("/")[0] for name in results.samples if "/add/" in name and "two_cores" not in name}
    for name in sorted(names):
        cases = [f"{name}/{size}" for size in SIZES]
        cells = [number(results.median(case)) if case in results.samples else "-" for case in cases]
        table.append([name.replace("/add/", " "), *cells])
    return table if names else []


def aligned(table: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def report(results: Results) -> str:
    sections = [
        "\n".join(f"{key}: {value}" for key, value in sorted(results.machine.items())),
        aligned(add_job_times(results)),
        aligned(verdicts(results)),
        "\n".join(f"FAILED {error}" for error in sorted(set(results.errors))),
    ]
    return "\n\n".join(filter(None, sections))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(report(Results.load(Path(sys.argv[1]))))
