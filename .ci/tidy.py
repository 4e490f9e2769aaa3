"""Runs clang-tidy on every C++ file that a build compiles: tidy.py CLANG_TIDY BUILD_DIR [PATTERN]

Nearly all of clang-tidy's time goes to headers, so files are joined into a few translation units. Files that cannot
be joined, because their names clash, are split up again: that costs time, and is reported.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow")
PREAMBLE = re.compile(r"((#.*|//.*)?\n)*#include.*\n(#endif.*\n)*")
# Such a file defines what a header declared, so it cannot be moved into a namespace of its own.
SHARES_NAMES = re.compile(r'^(namespace [\w:]+ \{|extern "C"|template class)|operator new', re.M)
OWN_NAMESPACE = re.compile(r"^namespace (\w+) \{\s+namespace \{", re.M)
IS_PROGRAM = re.compile(r"^(int main\(|\w*TEST_CASE|BENCHMARK)", re.M)


class Source(NamedTuple):
    path: Path
    flags: list[str]


def read_sources(build: Path, pattern: str) -> list[Source]:
    sources = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if path.suffix == ".cpp" and build not in path.parents and re.search(pattern, str(path.relative_to(ROOT))):
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            sources[path] = Source(path, [word for word in words if word.startswith(("-I", "-isystem", "-D"))])
    return sorted(sources.values())


def relocated(preamble: str, folder: Path) -> str:
    for name in re.findall(r'#include "(.+)"', preamble):
        if (folder / name).exists():
            preamble = preamble.replace(f'"{name}"', f'"{folder / name}"')
    return preamble


def joined(sources: list[Source]) -> str:
    """Every file's includes first, so that they do nothing when the file itself is read inside a namespace."""
    preambles, bodies = [], []
    for index, (path, _) in enumerate(sources):
        text = path.read_text()
        body = f'#include "{path}"  // NOLINT(bugprone-suspicious-include)'
        preamble = PREAMBLE.match(text)
        if preamble and IS_PROGRAM.search(text) and not SHARES_NAMES.search(text):
            preambles.append(relocated(preamble[0], path.parent))
            body = f"namespace unit_{index} {{\n{body}\n}}"
        elif preamble and "TEST_CASE" in text and (home := OWN_NAMESPACE.search(text)) and f"{home[1]}::" not in text:
            preambles.append(relocated(preamble[0], path.parent))
            outer, inner = home[1], f"{home[1]}::unit_{index}"
            body = (f"namespace {inner} {{ using namespace ::{outer}; }}\n"
                    f"#define {outer} {inner}\n{body}\n#undef {outer}")
        macros = ["main", *re.findall(r"^#define (\w+)", text[preamble.end() if preamble else 0:], re.M)]
        bodies += [f"#define main main_{index}", body, *(f"#undef {name}" for name in macros)]
    return "\n".join(preambles + bodies) + "\n"


def check(tidy: str, sources: list[Source]) -> bool:
    flags = dict.fromkeys(flag for source in sources for flag in source.flags)
    with tempfile.TemporaryDirectory() as folder:
        unit = sources[0].path
        extra = []
        if len(sources) > 1:
            unit = Path(folder, "joined.cpp")
            unit.write_text(joined(sources))
            # What joining alone would cause. The compiler has seen each file with these warnings on.
            extra = ["-Wno-return-type", "-Wno-shadow", "-ferror-limit=0"]
        result = subprocess.run([tidy, "--quiet", f"--config-file={ROOT}/.clang-tidy", str(unit),
                                 "--checks=-readability-duplicate-include" if extra else "--checks=", "--",
                                 "-std=c++20", *WARNINGS, *extra, *flags], text=True, capture_output=True)
    clash = re.search(r".*\[clang-diagnostic-error\]", result.stdout)
    if clash and len(sources) > 1:
        print(f"Splitting {len(sources)} files, for: {clash[0]}", flush=True)
        blamed = {Path(name) for name in re.findall(r"^(.+?):\d+:.*\[clang-diagnostic-error\]", result.stdout, re.M)}
        apart = [source for source in sources if source.path in blamed]
        if len(apart) in (0, len(sources)):
            apart = sources[: len(sources) // 2]
        return all([check(tidy, apart), check(tidy, [source for source in sources if source not in apart])])
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def group_of(source: Source) -> str:
    # The fake drivers define what every other file only declares.
    if source.path.parent.name == "fakes":
        return "fakes"
    return source.path.relative_to(ROOT).parts[0].replace("cmake", "examples")


def main() -> int:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    sources = read_sources(Path(sys.argv[2]).resolve(), sys.argv[3] if len(sys.argv) == 4 else "")
    groups: dict[str, list[Source]] = {}
    for source in sources:
        groups.setdefault(group_of(source), []).append(source)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        passed = list(pool.map(lambda group: check(sys.argv[1], group), sorted(groups.values(), key=len, reverse=True)))
    print(f"clang-tidy read {len(sources)} files")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
