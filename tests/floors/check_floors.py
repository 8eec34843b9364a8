"""Checks that calls and includes in compute/src go only down the floors that docs/architecture.md
lists, and that no files call each other in a loop. Files are named from compute/src."""

import argparse
import graphlib
import itertools
import re
import shutil
import subprocess
import sys
from pathlib import Path

SKIPPED = 77

# For each file, the files that it uses, and one name or line that shows why.
Graph = dict[str, dict[str, str]]


def read_floors(page: Path) -> dict[str, int]:
    """Each folder's row in the table, from the bottom floor up."""
    lines = page.read_text(encoding="utf-8").partition("| In `compute/src` |")[2].splitlines()
    rows = itertools.takewhile(lambda line: line.startswith("|"), lines[2:])
    return {
        folder: floor
        for floor, row in enumerate(rows)
        for folder in re.findall(r"`(\w+)`", row.split("|")[1])
    }


def read_includes(source: Path) -> Graph:
    includes: Graph = {}
    for file in sorted(source.rglob("*.[ch]")):
        used = includes[file.relative_to(source).as_posix()] = {}
        text = file.read_text(encoding="utf-8")
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
            places = [(folder / name).resolve() for folder in (file.parent, source)]
            header = next((place for place in places if place.is_file()), None)
            if header and header.is_relative_to(source):
                used[header.relative_to(source).as_posix()] = "#include"
    return includes


def read_calls(nm: str, objects: list[str]) -> Graph:
    """A call is any use of another file's symbol, so taking a function's address counts too."""
    definers: dict[str, str] = {}
    wanted: dict[str, list[str]] = {}
    listing = subprocess.check_output([nm, "-A", "-P", "-g", *objects], text=True)
    for file, symbol, kind in re.findall(r"\.dir/(?:[^/]+/)?src/(.+\.c)\.o: (\S+) (\w)", listing):
        if kind == "U":
            wanted.setdefault(file, []).append(symbol)
        elif kind in "BDRST":
            definers[symbol] = file
    return {
        file: {definers[symbol]: symbol for symbol in symbols if symbol in definers}
        for file, symbols in wanted.items()
    }


def folder_of(file: str) -> str:
    return file.partition("/")[0]


def find_uses_going_up(graph: Graph, floors: dict[str, int]) -> list[str]:
    """Folders on one floor may not use each other either."""
    return [
        f"{file} uses {other} ({why}), which is not on a lower floor"
        for file, used in graph.items()
        for other, why in used.items()
        if folder_of(file) != folder_of(other)
        and floors[folder_of(other)] >= floors[folder_of(file)]
    ]


def find_loops(calls: Graph) -> list[str]:
    rest = {file: dict(used) for file, used in calls.items()}
    loops: list[str] = []
    while True:
        try:
            graphlib.TopologicalSorter(rest).prepare()
            return loops
        except graphlib.CycleError as error:
            files = error.args[1][::-1]
        steps = "".join(f" -> {b} ({calls[a][b]})" for a, b in zip(files, files[1:]))
        loops.append(f"a call loop: {files[0]}{steps}")
        del rest[files[0]][files[1]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--nm", required=True)
    parser.add_argument("--objects", required=True, help="the library's, with semicolons between")
    options = parser.parse_args()
    project = options.project.resolve()

    floors = read_floors(project / "docs/architecture.md")
    includes = read_includes(project / "compute/src")
    unlisted = sorted({folder_of(file) for file in includes} - floors.keys())
    if unlisted:
        print(f"the table in docs/architecture.md has no floor for: {', '.join(unlisted)}")
        return 1

    has_nm = shutil.which(options.nm) is not None
    calls = read_calls(options.nm, options.objects.split(";")) if has_nm else {}
    faults = find_uses_going_up(includes, floors) + find_uses_going_up(calls, floors)
    faults += find_loops(calls)
    if has_nm and not any(calls.values()):
        faults.append("nm shows no call between any two object files")
    if faults:
        print("\n".join(faults))
        return 1
    if not has_nm:
        print("skipped: nm is not installed, so only the includes were checked")
        return SKIPPED
    print(f"{len(includes)} files on {len(set(floors.values()))} floors use only what is below")
    return 0


if __name__ == "__main__":
    sys.exit(main())
