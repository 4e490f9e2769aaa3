"""The file of measurements that measure.py writes, and report.py and publish.py read."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

SIZES = (10, 16, 18, 20, 23, 26)


@dataclass
class Results:
    """Each case's repetitions by its name, DEVICE/ROW/CONTESTANT[/SIZE]. Times are in microseconds."""

    machine: dict[str, str] = field(default_factory=dict)
    samples: dict[str, list[float]] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    def add(self, name: str, figure: float) -> None:
        self.samples.setdefault(name, []).append(float(f"{figure:.4g}"))

    def median(self, name: str) -> float:
        return statistics.median(self.samples[name])

    def spread(self, name: str) -> float:
        """The median distance of the repetitions from their median, as a share of it."""
        middle = self.median(name)
        return statistics.median(abs(sample - middle) for sample in self.samples[name]) / middle if middle else 0

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), sort_keys=True).replace("], ", "],\n") + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        return Results(**json.loads(path.read_text()))
