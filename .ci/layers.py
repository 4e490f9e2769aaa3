"""Fails if a header includes one of a higher layer, or of another back end. docs/architecture.md draws the layers."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / "include/gputools"
INCLUDE = re.compile(r"^#include <gputools/(.+?)>", re.M)

# From the top down. A header is in the first layer that has a prefix of its path. Parts of one layer are strangers.
LAYERS: list[tuple[str, list[tuple[str, ...]]]] = [
    ("umbrella and discovery", [("gputools.hpp", "backend/register.hpp", "detail/discovery/")]),
    ("algorithms and tuning",
     [("algorithm.hpp", "sequence.hpp", "detail/algorithms/"), ("tune.hpp", "tuned.hpp", "detail/tuning/")]),
    ("back ends", [("cuda/", "detail/drivers/cuda/"), ("opencl/", "detail/drivers/opencl/")]),
    ("runtime: engine", [("detail/runtime/engine/",)]),
    ("runtime: memory, cache and trace",
     [("detail/runtime/memory/",), ("detail/runtime/cache/",), ("trace.hpp", "detail/runtime/trace/")]),
    ("runtime: binaries and the process", [("detail/runtime/",)]),
    ("compiler: passes",
     [("detail/compiler/compiler.hpp", "detail/compiler/hints.hpp", "detail/compiler/translate.hpp")]),
    ("compiler: checks", [("detail/compiler/check/",)]),
    ("compiler: emitters", [("detail/compiler/emit/",)]),
    ("compiler: syntax", [("detail/compiler/syntax/",)]),
    ("compiler: preprocessing", [("detail/compiler/preprocess/",)]),
    ("compiler: built-ins", [("detail/compiler/builtins/",)]),
    ("compiler: text", [("detail/compiler/text/",)]),
    ("front end", [("core.hpp", "buffer.hpp", "device.hpp", "future.hpp", "graph.hpp", "grid.hpp", "host_buffer.hpp",
                    "image.hpp", "kernel.hpp", "program.hpp", "scope.hpp", "struct.hpp", "box.hpp", "detail/front/")]),
    ("the back ends' types", [("backend/",)]),
    ("vocabulary", [("device_info.hpp", "error.hpp", "half.hpp", "identity.hpp", "options.hpp", "sampler.hpp",
                     "settings.hpp", "vector.hpp", "version.hpp")]),
    ("support", [("detail/support/",)]),
]


def place(header: str) -> tuple[int, int]:
    """The header's layer, counted from the top, and its part of that layer."""
    for depth, (_, parts) in enumerate(LAYERS):
        for part, prefixes in enumerate(parts):
            if header.startswith(prefixes):
                return depth, part
    sys.exit(f"{header} is in no layer: give it one in {__file__}")


def lightly_optimised_strangers(headers: list[str]) -> list[str]:
    """The headers from outside the compiler that compiler.hpp fails to include before its pragma."""
    included = re.compile(r"^#include <(?!gputools/detail/compiler/)(.+?)>", re.M)
    first = included.findall((ROOT / "detail/compiler/compiler.hpp").read_text())
    return [f"{header} includes <{name}>: add that to the list in detail/compiler/compiler.hpp"
            for header in headers if header.startswith("detail/compiler/")
            for name in included.findall((ROOT / header).read_text())
            if name not in first]


def main() -> int:
    headers = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.rglob("*.hpp"))
    faults = lightly_optimised_strangers(headers)
    for header in headers:
        own = place(header)
        for included in INCLUDE.findall((ROOT / header).read_text()):
            other = place(included)
            if other != own and other[0] <= own[0]:
                faults.append(f"{header} ({LAYERS[own[0]][0]}) includes {included} ({LAYERS[other[0]][0]})")
    print("\n".join(faults) or f"The includes of {len(headers)} headers point down")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
