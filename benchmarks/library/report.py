"""Prints a run's figures as tables: report.py RESULTS.json"""

import sys
from pathlib import Path
from typing import Callable

from results import SIZES, Results

Table = list[list[str]]  # with its heading first, or empty if nothing in it was measured
DEVICES = {"cuda": "CUDA", "opencl": "OpenCL", "cpu": "CPU"}
SIZE_NAMES = [f"2^{size}" for size in SIZES]

# Each row's title, our case and the rival's.
ADD_JOB_RIVALS = [
    ("CUDA: plain driver calls", "cuda/add/gputools", "cuda/add/raw_alone"),
    ("CUDA: the same beside live buffers", "cuda/add/gputools", "cuda/add/raw"),
    ("CUDA: the CUDA runtime", "cuda/add/gputools", "cuda/add/runtime"),
    ("CUDA: CuPy", "cuda/add/gputools", "cuda/add/cupy"),
    ("CUDA: the floor", "cuda/add/gputools", "cuda/add/floor"),
    ("CUDA on two cores: preallocated", "two_cores_cuda/add/gputools", "two_cores_cuda/add/preallocated"),
    ("OpenCL: Boost.Compute", "opencl/add/gputools", "opencl/add/boost"),
    ("OpenCL: plain driver calls", "opencl/add/gputools", "opencl/add/raw"),
    ("CPU: plain driver calls", "cpu/add/gputools", "cpu/add/raw"),
]
OTHER_RIVALS = [
    *((f"A launch, {label} : the raw call", f"{device}/launch/gputools", f"{device}/launch/raw")
      for device, label in DEVICES.items()),
    ("`replay` : raw launches", "cuda/replay/gputools", "cuda/launch/raw"),
    ("`replay` : a raw CUDA graph", "cuda/replay/gputools", "cuda/replay/raw"),
    ("A stream of jobs : the floor", "cuda/stream/gputools", "cuda/stream/floor"),
    ("`read_buffer` : a plain copy", "cuda/read/gputools", "cuda/read/raw"),
    ("8 threads : raw streams", "cuda/threads/gputools", "cuda/threads/raw"),
    ("Start : a driver program", "cuda/start/gputools", "cuda/start/raw"),
]
COSTS = {
    "A launch, µs": "launch/gputools",
    "An empty run, µs": "empty_run/gputools",
    "Creating and freeing a buffer, µs": "buffer/gputools",
    "Heap allocations in a launch": "launch/gputools/allocations",
    "A cache hit, µs": "start/from_source",
    "Times that a cache hit loads NVRTC": "start/nvrtc_loaded",
    "Staging memory, MiB": "memory/staging",
    "Idle, % of a core": "memory/idle_cpu",
    "Growth on the host, MiB": "memory/host_growth",
    "Growth on the device, MiB": "memory/device_growth",
}
COMPILES = {
    "A file that calls `Device::best()`, with `gputools::compiled`": "compiled",
    "The library behind `gputools::compiled`, built once": "library",
    "The same file, header-only": "full",
    "The same file, header-only with `extern template`": "extern",
    "A file that is handed a device, with `core.hpp`": "core",
    "The same job with OpenCL-CLHPP": "clhpp",
    "The same job with Boost.Compute": "boost",
}


def number(figure: float) -> str:
    return f"{figure:.0f}" if figure >= 1000 else f"{figure:.3g}"


def median(results: Results, case: str, unit: float = 1) -> str:
    return number(results.median(case) / unit) if case in results.samples else "-"


def speed(results: Results, ours: str, theirs: str) -> str:
    """How many times as fast we are, with the noisier side's spread."""
    if ours not in results.samples or theirs not in results.samples:
        return "-"
    spread = max(results.spread(ours), results.spread(theirs))
    return f"{results.median(theirs) / results.median(ours):.2f} ±{spread:.0%}"


def measured(heading: list[str], rows: Table) -> Table:
    rows = [row for row in rows if set(row[1:]) != {"-"}]
    return [heading, *rows] if rows else []


def add_job_times(results: Results) -> Table:
    names = {name.rpartition("/")[0] for name in results.samples if "/add/" in name and "two_cores" not in name}
    return measured(["Add job, µs", *SIZE_NAMES], [
        [name.replace("/add/", " "), *(median(results, f"{name}/{size}") for size in SIZES)] for name in sorted(names)])


def add_job_speeds(results: Results) -> Table:
    return measured(["gputools is this many times as fast as", *SIZE_NAMES], [
        [title, *(speed(results, f"{ours}/{size}", f"{theirs}/{size}") for size in SIZES)]
        for title, ours, theirs in ADD_JOB_RIVALS])


def other_jobs(results: Results) -> Table:
    return measured(["gputools : rival", "Ours, µs", "Theirs, µs", "Times as fast"], [
        [title, median(results, ours), median(results, theirs), speed(results, ours, theirs)]
        for title, ours, theirs in OTHER_RIVALS])


def costs(results: Results) -> Table:
    return measured(["Cost", *DEVICES.values()], [
        [title, *(median(results, f"{device}/{case}") for device in DEVICES)] for title, case in COSTS.items()])


def compile_times(results: Results) -> Table:
    return measured(["Seconds to compile", "`-O0`", "`-O2`"], [
        [title, *(median(results, f"compile/{level}/{case}", 1e6) for level in ("O0", "O2"))]
        for title, case in COMPILES.items()])


# By their names in docs/performance.md.
TABLES: dict[str, Callable[[Results], Table]] = {
    "add job": add_job_times,
    "add job's rivals": add_job_speeds,
    "other jobs": other_jobs,
    "costs": costs,
    "compile times": compile_times,
}


def aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def report(results: Results) -> str:
    sections = [
        "\n".join(f"{key}: {value}" for key, value in sorted(results.machine.items())),
        *(aligned(make(results)) for make in TABLES.values()),
        "\n".join(f"FAILED {error}" for error in sorted(set(results.errors))),
    ]
    return "\n\n".join(filter(None, sections))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(report(Results.load(Path(sys.argv[1]))))
