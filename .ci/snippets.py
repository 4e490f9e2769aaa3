"""Compiles the ```cpp blocks of Markdown files, all in one translation unit: snippets.py FILE...

A block that defines a function or a template stands at namespace scope. Any other is the body of a function in which
the names of CONTEXT exist. A comment `<!-- given: DECLARATIONS -->` declares more, for the rest of its file.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ("gputools/gputools.hpp", "algorithm", "array", "cstdint", "iostream", "span", "string", "vector")
CONTEXT = "gputools::Device device, gputools::Program program, gputools::Scope& gpu, const char* source"

PIECE = re.compile(r"<!-- given:(?P<given>.*?)-->|^ *```(?:cpp|c\+\+)\n(?P<code>.*?)^ *```", re.S | re.M)
INCLUDE = re.compile(r"^ *#include.*$", re.M)
RAW_STRING = re.compile(r'R"(\w*)\(.*?\)\1"', re.S)
DEFINITION = re.compile(r"^(template|namespace)\b|^(?!if|for|while|else)[\w:<>,&* ]+ \w+\([^;={]*\) \{", re.M)


def translation_unit(paths: list[Path]) -> tuple[str, int]:
    includes = [f"#include <{header}>" for header in HEADERS]
    blocks: list[str] = []
    for path in paths:
        text, given = path.read_text(), ""
        for piece in PIECE.finditer(text):
            if piece["code"] is None:
                given += piece["given"]
                continue
            includes += INCLUDE.findall(piece["code"])
            line = text.count("\n", 0, piece.start("code")) + 1
            code = f'\n#line {line} "{path}"\n' + INCLUDE.sub("", piece["code"])
            if not DEFINITION.search(RAW_STRING.sub("", code)):
                code = f"using namespace gputools; auto body({CONTEXT}) {{ {{ {given} {{ {code} }} }} }}"
            blocks.append(f"namespace snippet_{len(blocks)} {{ {code} }}")
    return "\n".join(includes + blocks), len(blocks)


def embed_stand_ins(unit: str, folder: str) -> None:
    """Has the real gputools_embed make each header that a snippet expects of it."""
    script = ROOT / "cmake/gputools_embed_file.cmake"
    for name in set(re.findall(r"#include <embedded/(\w+)\.hpp>", unit)):
        subprocess.run(["cmake", f"-DINPUT={ROOT}/LICENSE", f"-DOUTPUT={folder}/embedded/{name}.hpp",
                        f"-DIDENTIFIER={name}", "-DNAMESPACE=embedded", "-P", script], check=True)


def main() -> int:
    unit, count = translation_unit([Path(name) for name in sys.argv[1:]])
    if count == 0:
        sys.exit("There is no ```cpp block in these files")
    with tempfile.TemporaryDirectory() as folder:
        embed_stand_ins(unit, folder)
        include_dirs = (f"{ROOT}/include", f"{ROOT}/examples", folder, "/usr/local/cuda/include")
        command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-w", "-xc++", "-"]
        status = subprocess.run(command + [f"-I{path}" for path in include_dirs], input=unit, text=True).returncode
    print(f"{count} snippets {'compile' if status == 0 else 'were tried'}")
    return status


if __name__ == "__main__":
    sys.exit(main())
