"""Rewrites the tables of docs/performance.md, and its chart, from a run's results: publish.py RESULTS.json"""

import re
import sys
from pathlib import Path

from chart import chart
from report import add_job_times, verdicts
from results import Results

DOCS = Path(__file__).resolve().parents[2] / "docs"


def with_table(page: str, name: str, table: list[list[str]]) -> str:
    """The page with `table` between the comments of this name."""
    lines = ["| " + " | ".join(row) + " |" for row in table]
    lines.insert(1, "|---" * len(table[0]) + "|")
    text = "\n".join(lines).replace(">=", "≥").replace("<=", "≤").replace(", us", ", µs").replace("~", "±")
    text = re.sub(r"(?<=\d)x ", "× ", text).replace("SHORT", "**short**")
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    return f"{page[:page.index(start)]}{start}\n{text}\n{page[page.index(end):]}"


def publish(results: Results) -> None:
    if results.errors:
        sys.exit("This run had failures: " + "; ".join(results.errors))
    compiles = {name: times for name, times in results.samples.items() if name.startswith("compile/")}
    runs = Results(results.machine, {name: times for name, times in results.samples.items() if name not in compiles})
    on_gpu = "cuda/add/floor/10" in runs.samples
    if not compiles and not on_gpu:
        sys.exit("This run has neither compile times nor times on an NVIDIA GPU")

    page = (DOCS / "performance.md").read_text()
    if compiles:
        page = with_table(page, "compile times", verdicts(Results(samples=compiles)))
    if on_gpu:
        page = with_table(with_table(page, "add job", add_job_times(runs)), "targets", verdicts(runs))
        (DOCS / "add-job.svg").write_text(chart(runs) + "\n")
        runs.save(DOCS / "performance.json")
    (DOCS / "performance.md").write_text(page)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    publish(Results.load(Path(sys.argv[1])))
