"""Checks the graph example's depths and ranks against SciPy: against_scipy.py PROGRAM [EDGES]

Without a file of edges it makes a skewed graph that has gaps, loops, repeats, dead ends and vertices out of reach.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
from scipy import sparse
from scipy.sparse import csgraph, linalg


def check(program: str, edges_file: Path, depths_file: Path) -> None:
    report = subprocess.run([program, edges_file, "--depths", depths_file], check=True, stdout=subprocess.PIPE).stdout
    ids, numbered = numpy.unique(numpy.loadtxt(edges_file, dtype=numpy.int64, ndmin=2), return_inverse=True)
    sources, targets = numbered.reshape(-1, 2).T
    n = len(ids)
    links = sparse.csr_matrix((numpy.ones(len(sources)), (sources, targets)), shape=(n, n))

    depths = csgraph.dijkstra(links, unweighted=True, indices=sources[0])
    reached = numpy.isfinite(depths)
    expected = numpy.column_stack([ids[reached], depths[reached].astype(numpy.int64)])
    numpy.testing.assert_array_equal(numpy.loadtxt(depths_file, dtype=numpy.int64, ndmin=2), expected)

    # PageRank is proportional to the solution of (I - 0.85 P) x = 1, which the example's iteration never forms.
    follow = links.T @ sparse.diags(1 / numpy.maximum(numpy.bincount(sources, minlength=n), 1))
    ranks, unsolved = linalg.gmres(sparse.identity(n) - 0.85 * follow, numpy.ones(n), atol=0)
    assert not unsolved
    ranks /= ranks.sum()
    best = [line.split() for line in report.splitlines()[3:]]
    printed = [float(rank) for _, rank in best]
    numpy.testing.assert_allclose(printed, numpy.sort(ranks)[::-1][:10], rtol=1e-3)
    numpy.testing.assert_allclose(printed, ranks[numpy.searchsorted(ids, [int(name) for name, _ in best])], rtol=1e-3)
    print(f"{reached.sum()} depths of {n} vertices and the {len(best)} best ranks agree with SciPy")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        edges_file = Path(sys.argv[2] if len(sys.argv) > 2 else f"{folder}/edges.txt")
        if len(sys.argv) <= 2:
            ends = (20_000 * numpy.random.default_rng(1).random((60_000, 2)) ** 3).astype(numpy.int64)
            numpy.savetxt(edges_file, ends * 2654435761 % 2**40, fmt="%d", delimiter="\t", header="FromNodeId ToNodeId")
        check(sys.argv[1], edges_file, Path(folder, "depths.txt"))


if __name__ == "__main__":
    main()
