"""The add job on CuPy, from and to ordinary NumPy arrays. Prints lines of a name and microseconds."""

import time

import cupy
import numpy

REPETITIONS = 5
MIN_SECONDS = 0.02


def measure(log_size: int) -> None:
    a, b = numpy.random.default_rng(log_size).integers(0, 2**32, (2, 2**log_size), dtype=numpy.uint32)
    expected = a + b
    out = numpy.empty_like(a)

    def job() -> None:
        (cupy.asarray(a) + cupy.asarray(b)).get(out=out)

    job()
    for _ in range(REPETITIONS):
        out.fill(0xDEADBEEF)
        jobs = 0
        start = time.perf_counter()
        while (taken := time.perf_counter() - start) < MIN_SECONDS:
            job()
            jobs += 1
        if not numpy.array_equal(out, expected):
            raise SystemExit("CuPy's result is wrong")
        print(f"cuda/add/cupy/{log_size}", taken / jobs * 1e6)


if __name__ == "__main__":
    for size in (10, 16, 18, 20, 23, 26):
        measure(size)
