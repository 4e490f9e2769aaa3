"""Shows that each header compiles with nothing before it but what it includes: headers.py COMPILER [FLAGS...]

One compilation serves a chain of headers in which each includes the one before. Read in that order, none of them is
given anything that it would not have included itself. That needs a third as many compilations as headers.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / "include"
INCLUDE = re.compile(r"^#include <(gputools/.+?\.hpp)>", re.M)


@cache
def included_by(header: str) -> frozenset[str]:
    """All of our headers that this one includes, directly or not."""
    direct = frozenset(INCLUDE.findall((ROOT / header).read_text()))
    return direct.union(*map(included_by, direct))


def chains(headers: set[str]) -> list[list[str]]:
    """Puts each header in one chain. A chain grows downwards, by the largest header that is still free."""
    free, found = set(headers), []
    while free:
        chain: list[str] = []
        candidates = free
        while candidates:
            chain.insert(0, max(sorted(candidates), key=lambda header: len(included_by(header))))
            free.remove(chain[0])
            candidates = free & included_by(chain[0])
        found.append(chain)
    return found


def compiles(chain: list[str]) -> bool:
    unit = "".join(f"#include <{header}>\n" for header in chain)
    return subprocess.run([*sys.argv[1:], "-fsyntax-only", "-xc++", "-"], input=unit, text=True).returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # The two that hide and restore macros make sense only as a pair, around other headers.
    headers = {path.relative_to(ROOT).as_posix() for path in ROOT.rglob("*.hpp")
               if path.name not in ("hide_macros.hpp", "restore_macros.hpp")}
    units = chains(headers)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        passed = list(pool.map(compiles, units))
    print(f"{len(headers)} headers were compiled in {len(units)} chains")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
