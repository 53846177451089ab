"""Run the formatters and linters. `lint.py format` rewrites the C++ files instead.

clang-tidy spends most of its time in the headers of Qt and Eigen, so each folder's sources are checked
as one unit. A unit that has passed is not checked again until something that it includes changes.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("app", "core", "render", "ui", "python", "tests", "tools", "addons")
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sinew" / "lint"
TESTS = ROOT / "tests/python"
TIDY = "clang-tidy-22"


def files(*suffixes: str) -> list[Path]:
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in paths if path.suffix in suffixes and "node_modules" not in path.parts)


@cache
def includes_of(path: Path) -> frozenset[Path]:
    """The file, and every file of the project that it brings in."""
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    return frozenset([path]).union(*(includes_of(ROOT / name) for name in names))


def flags_of(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    system = [word for i, word in enumerate(words) if "-isystem" in (word, words[i - 1])]
    defines = [word for word in words if word.startswith("-D") and word != "-DNDEBUG"]
    standard_library = f"--gcc-install-dir={os.environ['SINEW_GCC_DIR']}"
    return ["-std=c++23", standard_library, "-fPIC", f"-I{ROOT}", *system, *defines]


def units() -> list[tuple[list[Path], list[str]]]:
    """The sources that the build compiles together, and their flags."""
    found = []
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.is_relative_to(ROOT / "build") and unit.parent.name != "Unity":
            continue
        names = re.findall(r'^#include "(.+\.cpp)"', unit.read_text(), re.MULTILINE) or [unit.name]
        found.append(([(unit.parent / name).resolve() for name in names], flags_of(entry)))
    if missed := set(files(".cpp")).difference(*(sources for sources, _ in found)):
        raise SystemExit(f"lint: no target compiles {sorted(missed)}")
    return sorted(found, key=lambda unit: -len(unit[0]))


def tidy(sources: list[Path], flags: list[str], version: bytes) -> bool:
    digest = hashlib.sha256(version + (ROOT / ".clang-tidy").read_bytes())
    digest.update(" ".join(flags).replace(str(ROOT), "").encode())
    for path in sorted(frozenset().union(*map(includes_of, sources))):
        digest.update(path.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    unit = ROOT / "build/lint" / "_".join(sources[0].relative_to(ROOT).parts)
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    result = subprocess.run([TIDY, "--quiet", str(unit), "--", *flags], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def folders_form_no_cycle() -> bool:
    uses: dict[str, set[str]] = defaultdict(set)
    for path in (path for path in files(".cpp", ".h") if path.is_relative_to(ROOT / "core")):
        folder = path.relative_to(ROOT).parts[1]
        uses[folder] |= {other.relative_to(ROOT).parts[1] for other in includes_of(path)} - {folder}
    while free := [folder for folder, needs in uses.items() if not needs & uses.keys()]:
        del uses[free[0]]
    if uses:
        print("These folders of core/ include each other:", *sorted(uses))
    return not uses


def no_range_is_inserted_in_a_vector() -> bool:
    """In GCC 15.2, which builds for Windows, inserting an empty range empties the elements after it."""
    found = [path for path in files(".cpp", ".h") if re.search(r"insert_range\([^;]*begin\(", path.read_text())]
    if found:
        print("Use insert() and not insert_range() on a vector in:", *found)
    return not found


def passes(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT).returncode == 0


def main() -> int:
    if sys.argv[1:] == ["format"]:
        return 0 if passes("clang-format-22", "-i", *files(".cpp", ".h")) else 1
    PASSED.mkdir(parents=True, exist_ok=True)
    results = [
        passes("clang-format-22", "--dry-run", "-Werror", *files(".cpp", ".h")),
        passes("flake8", *files(".py")),
        passes("mypy", "--no-error-summary", *(path for path in files(".py") if TESTS not in path.parents)),
        passes("shellcheck", "dev", ".ci/run", "tests/bench/blender4", "tests/fuzz/run", "tools/check_package",
               "packaging/linux/sinew", *(f"packaging/windows/{name}" for name in ("check", "libraries", "pack"))),
        folders_form_no_cycle(),
        no_range_is_inserted_in_a_vector(),
    ]
    version = subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results += pool.map(lambda unit: tidy(unit[0], unit[1], version), units())
    print(f"lint: {results.count(False)} of {len(results)} checks failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
