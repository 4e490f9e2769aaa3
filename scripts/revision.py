#!/usr/bin/env python3
"""Writes cache/revision.hpp: a checksum of the code that builds kernels, so that a change there is a cache miss.

Run it after any change to the compiler or the drivers. With --check it writes nothing, and fails if the file is stale.
"""

import argparse
import hashlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / "include/gputools"
OUTPUT = ROOT / "detail/runtime/cache/revision.hpp"
FOLDERS = ["backend", "detail/compiler", "detail/drivers", "detail/runtime/binary"]

TEMPLATE = """\
#ifndef GPUTOOLS_DETAIL_RUNTIME_CACHE_REVISION_HPP
#define GPUTOOLS_DETAIL_RUNTIME_CACHE_REVISION_HPP

// Written by scripts/revision.py.

#include <cstdint>

namespace gputools::detail {{

/// A checksum of the code that builds kernels. It is part of every key, so a change there is a miss.
inline constexpr std::uint64_t compiler_revision = 0x{revision};

}}  // namespace gputools::detail

#endif
"""


def revision() -> str:
    """Reading text, and sorting names as strings, gives the same value in a checkout on any system."""
    names = sorted(path.relative_to(ROOT).as_posix() for folder in FOLDERS for path in (ROOT / folder).rglob("*.hpp"))
    digest = hashlib.sha256()
    for name in names:
        digest.update(f"{name}\0{(ROOT / name).read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()[:16].upper()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether the file is current")
    text = TEMPLATE.format(revision=revision())
    if not parser.parse_args().check:
        OUTPUT.write_bytes(text.encode())
    elif not OUTPUT.exists() or OUTPUT.read_text(encoding="utf-8") != text:
        print(f"{OUTPUT} is stale: run scripts/revision.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
