#!/usr/bin/env python3
"""Runs bench_interpolate, times CuPy's map_coordinates on the same data, and prints the ratios."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

try:
    import cupy
    import numpy
    import scipy.ndimage
    from cupyx.scipy import ndimage
except ImportError as error:
    print(f"Skipping the comparison with CuPy: install CuPy and SciPy ({error})")
    sys.exit(0)


def random_floats(seed: int, count: int, most: float) -> cupy.ndarray:
    """The numbers that the C++ side draws from splitmix64."""
    word = cupy.uint64
    z = word(seed) + cupy.arange(1, count + 1, dtype=word) * word(0x9E3779B97F4A7C15)
    z = (z ^ (z >> word(30))) * word(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> word(27))) * word(0x94D049BB133111EB)
    return (((z ^ (z >> word(31))) >> word(11)) * 2.0**-53 * most).astype(cupy.float32)


def microseconds(call: Callable[[], object], seconds: float) -> float:
    """The mean wall time of a call and its wait, after a call that compiles the kernels."""
    wait = cupy.cuda.get_current_stream().synchronize
    call()
    wait()
    calls, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        call()
        wait()
        calls += 1
    return (time.perf_counter() - start) / calls * 1e6


def time_job(samples: cupy.ndarray, points: cupy.ndarray, order: int, mode: str, seconds: float) -> tuple[float, float]:
    """CuPy's times without and with the prefilter, all in single precision. The latter is the best of two ways."""
    values = cupy.empty(points.shape[1], cupy.float32)
    coefficients = ndimage.spline_filter(samples, order, output=cupy.float32, mode=mode)
    expected = scipy.ndimage.map_coordinates(samples.get(), points[:, ::997].get(), order=order, mode=mode)

    def evaluate() -> None:
        ndimage.map_coordinates(coefficients, points, values, order, mode, prefilter=False)

    def in_one_call() -> None:
        ndimage.map_coordinates(samples, points, values, order, mode)

    def in_two_calls() -> None:
        filtered = ndimage.spline_filter(samples, order, output=cupy.float32, mode=mode)
        ndimage.map_coordinates(filtered, points, values, order, mode, prefilter=False)

    times = []
    for call in (evaluate, in_one_call, in_two_calls):
        values.fill(numpy.nan)
        times.append(microseconds(call, seconds))
        numpy.testing.assert_allclose(values[::997].get(), expected, atol=1e-3)
    return times[0], min(times[1:])


def time_gputools(program: Path, seconds: float) -> dict[str, float]:
    """Each row of the Google Benchmark program, in microseconds."""
    command = [str(program), "--benchmark_format=json", f"--benchmark_min_time={seconds}"]
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{program} failed:\n{result.stderr}")
    rows = json.loads(result.stdout)["benchmarks"]
    for row in rows:
        print(f"{row['name']:42}{row['real_time']:12.1f} us   error {row['error']:.1e}   {row['label']}", flush=True)
    return {row["name"].removesuffix("/real_time"): row["real_time"] for row in rows}


def main() -> None:
    """Prints both sides' times."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of bench_interpolate")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long to time each row")
    arguments = parser.parse_args()
    ours = time_gputools(arguments.program.resolve(), arguments.seconds)

    volume = random_floats(1, 256**3, 1).reshape(256, 256, 256)
    points = cupy.ascontiguousarray(random_floats(2, 3 * 4_000_000, 255).reshape(-1, 3).T)
    theirs = {}
    theirs["cubic"], theirs["cubic_with_prefilter"] = time_job(volume, points, 3, "mirror", arguments.seconds)
    line = cupy.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3], cupy.float32)
    along = cupy.asarray(numpy.linspace(0, 9, 1_000_000, dtype=numpy.float32)[None])
    theirs["line"], _ = time_job(line, along, 2, "reflect", arguments.seconds)

    print(f"\n{'':22}{'gputools, us':>14}{'CuPy ' + cupy.__version__:>14}{'ratio':>8}{'CPU threads':>14}{'ratio':>8}")
    for job, rival in theirs.items():
        device, threads = ours[f"device/{job}"], ours[f"threads/{job}"]
        print(f"{job:22}{device:14.1f}{rival:14.1f}{rival / device:8.2f}{threads:14.1f}{threads / device:8.1f}")


if __name__ == "__main__":
    main()
