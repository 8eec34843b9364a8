"""Holds the headers and libraries to a release, and shows that each kind of break is caught.

    test_interface.py RELEASE_FOLDER CC CLANG LIBRARY...
"""

import sys
import tempfile
import unittest
from functools import cache
from pathlib import Path

import rules
from interface import CompileError, Interface, read_exports, read_header

ROOT = Path(__file__).resolve().parents[2]
CURRENT = [ROOT / folder for folder in ("compute/include", "draw/include", "engine/include", "kernels")]
RELEASED, CC, CLANG = Path(sys.argv[1]) / "include", sys.argv[2], sys.argv[3]
EXPORTED = read_exports([Path(library) for library in sys.argv[4:]])

# A header, text in it, what replaces that, and part of the fault that must then be found.
BREAKS = [
    ("compute.h", "kn_status kn_poll(", "kn_status kn_look_in(", "function kn_poll was"),
    ("compute.h", "kernel, size_t count", "kernel, int count", "function kn_run was"),
    ("compute.h", "uint64_t kn_now", "uint32_t kn_now", "function kn_now was"),
    ("compute.h", "size_t kn_list_devices(", "size_t kn_devices(", "function kn_list_devices was"),
    ("compute.h", "(*kn_gl_loader)(const char", "(*kn_gl_loader)(char", "type kn_gl_loader was"),
    ("compute.h", "    KN_RG8,", "    KN_RGB8, KN_RG8,", "constant KN_RG8 was 1"),
    ("particles.h", "KN_MAX_FORCES = 16", "KN_MAX_FORCES = 8", "constant KN_MAX_FORCES was 16"),
    ("compute.h", "((size_t)0)", "((size_t)1)", "macro KN_LOCAL_AUTO was"),
    ("compute.h", "uint32_t line, column;", "uint32_t column, line;", "field kn_place.line was"),
    ("compute.h", "double tolerance;", "int64_t tolerance;", "field kn_tune_desc.tolerance was"),
    ("compute.h", "(*trace)(void *user, ", "(*trace)(", "field kn_desc.trace was"),
    ("compute.h", "bool no_cache;", "bool no_cache, added;", "kn_desc.added starts inside"),
    ("effects.h", "uint8_t reserved[3];", "bool added[3];", "kn_look.added starts inside"),
    ("effects.h", "uint8_t reserved[3];", "", "kn_look ends in padding"),
    ("compute.h", "} kn_launch;", "bool added; } kn_launch;", "kn_launch ends in padding"),
    ("engine.h", "} kn_camera;", "float added; } kn_camera;", "kn_camera must stay"),
    ("particles.h", "} kn_particle_event;", "int a; } kn_particle_event;", "event must stay"),
    ("compute.h", "} kn_native_desc;", "kn_launch *a; } kn_native_desc;", "kn_launch can grow"),
    ("layer.h", "void kn_free(", "void kn_a(const kn_desc *); void kn_free(", "kn_desc can grow"),
    ("particles.cl", "float size, angle,", "float angle, size,", "field kn_particle.size was"),
    ("particles.cl", "bool kn_has_hit(", "bool kn_hit(", "function kn_has_hit was"),
    ("splat.cl", "KN_SPLAT(position, light,", "KN_SPLAT(position,", "macro KN_SPLAT was"),
]

ADDITIONS = [
    ("compute.h", "} kn_launch;", "size_t added; } kn_launch;"),
    ("compute.h", "} kn_span;", "bool added; } kn_span;"),
    ("compute.h", "} kn_format;", ", KN_ADDED } kn_format; void kn_added(kn_buffer buffer);"),
]


@cache
def released(header: str) -> Interface:
    return read_header(f"knead/{header}", [RELEASED], CC, CLANG)


def faults(header: str, folders: list[Path]) -> set[str]:
    try:
        new = read_header(f"knead/{header}", folders, CC, CLANG)
    except CompileError as error:
        return {f"{header} does not compile: {error}"}
    found = set(rules.traps(new))
    if (RELEASED / "knead" / header).exists():
        found.update(rules.changes(released(header), new))
        found.update(rules.missing_symbols(released(header), EXPORTED))
    return found


class Release(unittest.TestCase):
    def faults_after_edit(self, header: str, old: str, new: str) -> str:
        paths = [folder / "knead" / header for folder in CURRENT]
        text = next(path for path in paths if path.exists()).read_text()
        self.assertIn(old, text)
        with tempfile.TemporaryDirectory() as folder:
            edited = Path(folder) / "knead" / header
            edited.parent.mkdir()
            edited.write_text(text.replace(old, new, 1))
            return "\n".join(faults(header, [Path(folder), *CURRENT]))

    def test_the_headers_and_libraries_keep_the_promise(self) -> None:
        headers = {path.name for path in RELEASED.glob("knead/*")}
        self.assertIn("compute.h", headers)
        headers.update(path.name for folder in CURRENT for path in folder.glob("knead/*.h"))
        found = set().union(*(faults(header, CURRENT) for header in headers))
        if found:
            self.fail("\n" + "\n".join(sorted(found)))

    def test_each_kind_of_break_is_caught(self) -> None:
        for header, old, new, fault in BREAKS:
            with self.subTest(fault):
                self.assertIn(fault, self.faults_after_edit(header, old, new))

    def test_a_missing_symbol_is_caught(self) -> None:
        found = rules.missing_symbols(released("compute.h"), EXPORTED - {"kn_create_sized"})
        self.assertIn("symbol kn_create_sized is not exported", list(found))

    def test_additions_are_allowed(self) -> None:
        for header, old, new in ADDITIONS:
            with self.subTest(new):
                self.assertEqual(self.faults_after_edit(header, old, new), "")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
