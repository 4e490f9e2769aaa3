"""Runs clang-tidy on every C++ file that a build compiles: tidy.py CLANG_TIDY CLANG BUILD_DIR [PATTERN]

Nearly all of clang-tidy's time goes to headers, so files are joined into a few translation units. Files that cannot
be joined, because their names clash, are split up again: Clang alone finds those, as it is much quicker.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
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
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        file = Path(entry["file"])
        names = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else [file]
        for path in (Path(name).resolve() for name in names):
            if path.suffix == ".cpp" and build not in path.parents and re.search(pattern, str(path.relative_to(ROOT))):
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


def run_on(sources: list[Source], command: Callable[[str, list[str]], list[str]]) -> subprocess.CompletedProcess[str]:
    """Runs what `command` makes of the name and the flags of one translation unit that holds all these sources."""
    flags = ["-std=c++20", "-fPIC", *WARNINGS, *dict.fromkeys(flag for source in sources for flag in source.flags)]
    with tempfile.TemporaryDirectory() as folder:
        unit = sources[0].path
        if len(sources) > 1:
            unit = Path(folder, "joined.cpp")
            unit.write_text(joined(sources))
            # What joining alone would cause. The compiler has seen each file with these warnings on.
            flags += ["-Wno-return-type", "-Wno-shadow", "-ferror-limit=0"]
        return subprocess.run(command(str(unit), flags), text=True, capture_output=True)


def joinable(clang: str, sources: list[Source]) -> list[list[Source]]:
    """Splits the sources into sets that compile as one."""
    if len(sources) == 1:
        return [sources]
    result = run_on(sources, lambda unit, flags: [clang, "-fsyntax-only", "-w", unit, *flags])
    if result.returncode == 0:
        return [sources]
    errors = re.findall(r"^((.+?):\d+:\d+: (?:fatal )?error: .*)", result.stderr, re.M)
    print(f"Splitting {len(sources)} files, for: {errors[0][0] if errors else result.stderr}", flush=True)
    blamed = {Path(name) for _, name in errors}
    apart = [source for source in sources if source.path in blamed]
    if len(apart) in (0, len(sources)):
        apart = sources[: len(sources) // 2]
    return joinable(clang, apart) + joinable(clang, [source for source in sources if source not in apart])


def is_clean(tidy: str, sources: list[Source]) -> bool:
    checks = "-readability-duplicate-include" if len(sources) > 1 else ""
    result = run_on(sources, lambda unit, flags: [tidy, "--quiet", f"--config-file={ROOT}/.clang-tidy",
                                                  f"--checks={checks}", unit, "--", *flags])
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def group_of(source: Source) -> str:
    path = source.path.relative_to(ROOT)
    # These define what other files only declare, or set macros that the others must not see.
    if path.parent.name == "fakes" or path.parts[:2] == ("tests", "packaging"):
        return "/".join(path.parts[:2])
    if path.parts[:2] == ("tests", "portability"):
        return str(path)
    # A program that is header-only would lose the back ends to another's GPUTOOLS_COMPILED.
    if path.parts[0] == "tests" and "-DGPUTOOLS_COMPILED" not in source.flags:
        return "header-only tests"
    return path.parts[0]


def main() -> int:
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    tidy, clang, build, pattern = [*sys.argv[1:], ""][:4]
    sources = read_sources(Path(build).resolve(), pattern)
    groups: dict[str, list[Source]] = {}
    for source in sources:
        groups.setdefault(group_of(source), []).append(source)
    with ThreadPoolExecutor(int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", os.cpu_count() or 1))) as pool:
        units = [unit for split in pool.map(lambda group: joinable(clang, group), groups.values()) for unit in split]
        passed = list(pool.map(lambda unit: is_clean(tidy, unit), sorted(units, key=len, reverse=True)))
    print(f"clang-tidy read {len(sources)} files as {len(units)} translation units")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
