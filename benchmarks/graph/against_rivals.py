"""Runs bench_graph, does its jobs with SciPy and CuPy on the same edges, and prints edges a second.

Each rival builds a CSR matrix and its transpose from the ids, and iterates PageRank in single precision to the same
tolerance. CuPy has no breadth-first search.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy
import scipy.sparse
from scipy.sparse import csgraph


def timed(job: Callable[[], Any], repeats: int) -> tuple[Any, float]:
    """The job's result, and its least time in seconds. The job waits for its own work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return result, min(times)


def rival(xp: Any, sparse: Any, ends: Any, our_ranks: Any, repeats: int) -> tuple[dict[str, float], Any]:
    """Edges a second for the jobs that NumPy with SciPy and CuPy spell alike, and the matrix of links."""
    edges = len(ends) // 2

    def build() -> tuple[Any, Any]:
        ids, numbered = xp.unique(ends, return_inverse=True)
        numbered = numbered.astype(xp.int32)
        entries = (xp.ones(edges, xp.float32), (numbered[0::2], numbered[1::2]))
        out = sparse.csr_matrix(entries, shape=(len(ids), len(ids)))
        into = out.T.tocsr()
        int(into.indptr[-1])
        return out, into

    (links, backlinks), build_seconds = timed(build, repeats)
    n = links.shape[0]
    degrees = links @ xp.ones(n, xp.float32)
    dead_ends, divisors = degrees == 0, xp.maximum(degrees, 1)

    def page_rank() -> tuple[Any, int]:
        ranks, iterations, change = xp.full(n, 1 / n, xp.float32), 0, 1.0
        while change >= 1e-6 and iterations < 100:
            following = 0.85 * (backlinks @ (ranks / divisors)) + (0.85 * (ranks * dead_ends).sum() + 0.15) / n
            ranks, iterations, change = following, iterations + 1, float(abs(following - ranks).sum())
        return ranks, iterations

    (ranks, iterations), rank_seconds = timed(page_rank, repeats)
    difference = float(abs(ranks - xp.asarray(our_ranks)).sum())
    print(f"{xp.__name__} {xp.__version__}: {iterations} iterations; its ranks are {difference:.1e} from ours in all")
    assert difference < 1e-4
    return {"build": edges / build_seconds, "page_rank": edges * iterations / rank_seconds}, links


def scipy_search(links: Any, our_depths: Any) -> float:
    """Edges followed a second. SciPy searches a matrix of doubles, so that is made beforehand."""
    links = links.astype(numpy.float64)
    (order, parents), seconds = timed(lambda: csgraph.breadth_first_order(links, 0), 2)
    assert our_depths[0] == 0 and (our_depths >= 0).sum() == len(order)
    assert (our_depths[order[1:]] == our_depths[parents[order[1:]]] + 1).all()
    return float(links[order].sum()) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench_graph")
    with tempfile.TemporaryDirectory() as folder:
        command = [parser.parse_args().program, "--benchmark_format=json", folder]
        rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["benchmarks"]
        ends = numpy.fromfile(f"{folder}/ends", numpy.uint64)
        depths = numpy.fromfile(f"{folder}/depths", numpy.int32)
        ranks = numpy.fromfile(f"{folder}/ranks", numpy.uint64) / 2.0**56

    print(f"{len(ranks)} vertices and {len(ends) // 2} edges on {rows[0]['label']}")
    columns = {"gputools": {row["name"].removesuffix("/real_time"): row["items_per_second"] for row in rows}}
    rates, links = rival(numpy, scipy.sparse, ends, ranks, 1)
    columns[f"SciPy {scipy.__version__}"] = rates | {"search": scipy_search(links, depths)}
    try:
        import cupy
        import cupyx.scipy.sparse
    except ImportError:
        print("Leaving out CuPy, which is not installed")
    else:
        columns[f"CuPy {cupy.__version__}"], _ = rival(cupy, cupyx.scipy.sparse, cupy.asarray(ends), ranks, 5)

    print(f"\n{'Million edges a second':24}" + "".join(f"{name:>14}" for name in columns))
    for job in columns["gputools"]:
        cells = (f"{rates[job] / 1e6:14.1f}" if job in rates else f"{'-':>14}" for rates in columns.values())
        print(f"{job:24}" + "".join(cells))


if __name__ == "__main__":
    main()
