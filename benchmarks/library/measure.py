"""Runs the library's benchmarks, which benchmarks/run has built, and prints the report."""

import argparse
import importlib.util
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Sequence, Union

from report import report
from results import Results

HERE = Path(__file__).resolve().parent
PARTS = ("library", "cupy", "two-cores", "start", "memory", "compile")
# Each timed compilation's file and flags.
COMPILES = {
    "compiled": ["full.cpp", "-DGPUTOOLS_COMPILED"],
    "core": ["core.cpp"],
    "extern": ["extern.cpp"],
    "full": ["full.cpp"],
    "library": ["full.cpp", "-DGPUTOOLS_IMPLEMENTATION"],
    "clhpp": ["clhpp.cpp"],
    "boost": ["boost.cpp"],
}
Command = Sequence[Union[str, Path]]


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


class Measurer:
    """One run, with a method for each of PARTS."""

    def __init__(self, bin_dir: Path, scratch: Path) -> None:
        self.bin = bin_dir
        self.scratch = scratch
        self.results = Results(machine={"cores": str(len(os.sched_getaffinity(0)))})
        cases = output_of([self.bin / "bench_library", "--benchmark_list_tests"]).split()
        self.best = next(label for label in ("cuda", "opencl", "cpu") if any(c.startswith(label) for c in cases))

    def add_lines(self, prefix: str, text: str) -> None:
        for line in text.splitlines():
            name, figure = line.split()
            self.results.add(prefix + name, float(figure))

    def google_benchmark(self, launcher: Command, pattern: str, prefix: str) -> None:
        path = self.scratch / f"{prefix}cases.json"
        command = [*launcher, self.bin / "bench_library", f"--benchmark_filter={pattern}", f"--benchmark_out={path}"]
        finished = subprocess.run(command, text=True, capture_output=True)
        if finished.returncode not in (0, 1) or not path.exists():
            raise subprocess.CalledProcessError(finished.returncode, command, stderr=finished.stderr)
        document = json.loads(path.read_text())
        self.results.machine.update({key: value for key, value in document["context"].items() if "device_" in key})
        for run in document["benchmarks"]:
            name = prefix + run["run_name"].split("/min_time")[0]
            if run.get("error_occurred"):
                self.results.errors.append(f"{name}: {run['error_message']}")
            elif run["run_type"] == "iteration":
                self.results.add(name, run["real_time"])
                if "allocations" in run:
                    self.results.add(f"{name}/allocations", run["allocations"])

    def library(self) -> None:
        # Beside a GPU, the cases that no table shows, and the CPU's largest, would be a good part of the whole run.
        self.google_benchmark([], "." if self.best == "cpu" else "-^cpu/add/(boost|.*/26/)|preallocated", "")

    def cupy(self) -> None:
        if self.best == "cuda" and importlib.util.find_spec("cupy"):
            self.add_lines("", output_of([sys.executable, HERE / "with_cupy.py"]))

    def two_cores(self) -> None:
        if self.best == "cuda":
            cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
            self.google_benchmark(["taskset", "-c", cores], "^cuda/add/(gputools|preallocated)/", "two_cores_")

    def time_to_first_line(self, name: str, command: Command) -> str:
        start = time.perf_counter()
        with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as process:
            assert process.stdout
            process.stdout.readline()
            taken = time.perf_counter() - start
            rest = process.stdout.read()
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        self.results.add(name, taken * 1e6)
        return rest

    def start(self) -> None:
        ours: Command = [self.bin / "bench_library_process", "start"]
        raw = self.bin / "bench_library_process_raw"
        output_of(ours)  # fills the cache
        for _ in range(5):
            self.add_lines(f"{self.best}/start/", self.time_to_first_line(f"{self.best}/start/gputools", ours))
            if self.best == "cuda" and raw.exists():
                self.time_to_first_line("cuda/start/raw", [raw])

    def memory(self) -> None:
        self.add_lines(f"{self.best}/memory/", output_of([self.bin / "bench_library_process", "memory"]))

    def compile(self) -> None:
        """In the compiler's CPU time, which other work on the machine disturbs least."""
        compiler = os.environ.get("CXX", "c++")
        self.results.machine["compiler"] = output_of([compiler, "--version"]).splitlines()[0]
        for _ in range(3):
            for level in ("O0", "O2"):
                for name, (source, *flags) in COMPILES.items():
                    before = resource.getrusage(resource.RUSAGE_CHILDREN)
                    output_of([compiler, "-std=c++20", f"-{level}", f"-I{HERE.parents[1]}/include", *flags,
                               "-c", HERE / "compile_time" / source, "-o", self.scratch / "timed.o"])
                    after = resource.getrusage(resource.RUSAGE_CHILDREN)
                    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
                    self.results.add(f"compile/{level}/{name}", seconds * 1e6)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder that holds bench_library")
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("parts", nargs="+", choices=PARTS)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GPUTOOLS_CACHE_DIR"] = f"{scratch}/cache"
        measurer = Measurer(arguments.bin.resolve(), Path(scratch))
        for part in arguments.parts:
            start = time.perf_counter()
            try:
                getattr(measurer, part.replace("-", "_"))()
            except subprocess.CalledProcessError as error:
                measurer.results.errors.append(f"{part}: status {error.returncode} {(error.stderr or '')[-300:]}")
            measurer.results.save(arguments.output)
            print(f"Measured {part} in {time.perf_counter() - start:.1f} s", file=sys.stderr)
    print(report(measurer.results))
    return 1 if measurer.results.errors else 0


if __name__ == "__main__":
    sys.exit(main())
