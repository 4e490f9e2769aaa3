"""Rewrites the tables of docs/performance.md, and its chart, from a run's results: publish.py RESULTS.json"""

import sys
from pathlib import Path

from chart import chart
from report import TABLES, Table
from results import Results

DOCS = Path(__file__).resolve().parents[2] / "docs"


def with_table(page: str, name: str, table: Table) -> str:
    """The page with `table` between the comments of this name."""
    lines = ["| " + " | ".join(row) + " |" for row in table]
    lines.insert(1, "|---" * len(table[0]) + "|")
    text = "\n".join(lines)
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    return f"{page[:page.index(start)]}{start}\n{text}\n{page[page.index(end):]}"


def publish(results: Results) -> None:
    if results.errors:
        sys.exit("This run had failures: " + "; ".join(results.errors))
    page = (DOCS / "performance.md").read_text()
    on_gpu = "cuda/add/floor/10" in results.samples
    # Without a GPU most rows would be lost, so only the compile times are taken.
    tables = {name: make(results) for name, make in TABLES.items() if on_gpu or name == "compile times"}
    if not any(tables.values()):
        sys.exit("This run has neither compile times nor times on an NVIDIA GPU")
    for name, table in tables.items():
        if table:
            page = with_table(page, name, table)
    (DOCS / "performance.md").write_text(page)
    if on_gpu:
        (DOCS / "add-job.svg").write_text(chart(results) + "\n")
        results.save(DOCS / "performance.json")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    publish(Results.load(Path(sys.argv[1])))
