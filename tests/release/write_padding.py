"""Writes a header that says which bytes of a release's structs are padding, for caller.h.
GCC's __builtin_clear_padding would do, but in GCC 12 it is wrong after a long array of structs.

    write_padding.py RELEASE_FOLDER CC OUTPUT
"""

import sys
from pathlib import Path

from interface import read_header

released, cc, output = Path(sys.argv[1]) / "include", sys.argv[2], Path(sys.argv[3])
layouts = {}
for header in sorted(released.glob("knead/*.h")):
    for name, struct in read_header(f"knead/{header.name}", [released], cc).structs.items():
        layouts[name] = struct.layout
output.parent.mkdir(parents=True, exist_ok=True)
output.write_text("".join(f'#define LAYOUT_{name} "{each}"\n' for name, each in layouts.items()))
