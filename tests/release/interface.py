"""Reads what a header declares from the debug information that a compiler writes for it."""

import io
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from elftools.elf.elffile import ELFFile

QUALIFIERS = {"DW_TAG_const_type": "const", "DW_TAG_volatile_type": "volatile"}
RECORDS = {"DW_TAG_structure_type": "struct", "DW_TAG_union_type": "union"}


class CompileError(Exception):
    pass


@dataclass(frozen=True)
class Field:
    offset: int
    size: int
    type: str
    target: str | None = field(compare=False)  # the struct that it points at

    def __str__(self) -> str:
        return f"{self.type} of {self.size} bytes at {self.offset}"


@dataclass
class Struct:
    size: int
    fields: dict[str, Field]
    layout: str  # a character a byte: "." for padding, at any depth, and "x" for the rest


@dataclass
class Interface:
    # From a name such as "function kn_run" or "macro KN_LOCAL_AUTO" to its type or value.
    declarations: dict[str, str] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    symbols: set[str] = field(default_factory=set)  # that a caller takes from the libraries
    sized: set[str] = field(default_factory=set)  # structs that some call takes with their size
    filled: set[str] = field(default_factory=set)  # those of them that the caller fills
    unsized: set[str] = field(default_factory=set)  # structs that some call takes without it


def value(die, attribute: str, default=None):
    found = die.attributes.get(f"DW_AT_{attribute}")
    return found.value if found else default


def name_of(die) -> str:
    return value(die, "name", b"").decode()


def type_of(die):
    return die.get_DIE_from_attribute("DW_AT_type") if "DW_AT_type" in die.attributes else None


def children(die, tag: str) -> list:
    return [child for child in die.iter_children() if child.tag == f"DW_TAG_{tag}"]


def lengths(array) -> list[int]:
    return [
        value(side, "count", value(side, "upper_bound", -1) + 1)
        for side in children(array, "subrange_type")
    ]


def unwrap(die):
    """Sees through typedefs and qualifiers."""
    while die and (die.tag == "DW_TAG_typedef" or die.tag in QUALIFIERS):
        die = type_of(die)
    return die


def size_of(die) -> int:
    die = unwrap(die)
    if die.tag != "DW_TAG_array_type" or value(die, "byte_size"):
        return value(die, "byte_size", die.cu["address_size"])
    size = size_of(type_of(die))
    for length in lengths(die):
        size *= length
    return size


def layout_of(die) -> str:
    die = unwrap(die)
    if die.tag == "DW_TAG_array_type":
        element = layout_of(type_of(die))
        return element * (size_of(die) // len(element))
    if die.tag != "DW_TAG_structure_type":
        return "x" * size_of(die)
    layout = ""
    for member in children(die, "member"):
        layout = layout.ljust(value(member, "data_member_location"), ".")
        layout += layout_of(type_of(member))
    return layout.ljust(size_of(die), ".")


def spell_function(die) -> str:
    parameters = []
    for parameter in children(die, "formal_parameter"):
        declared = type_of(parameter)
        # A qualifier on the parameter itself is no part of the function's type.
        parameters.append(spell(type_of(declared) if declared.tag in QUALIFIERS else declared))
    parameters += ["..." for _ in children(die, "unspecified_parameters")]
    return f"{spell(type_of(die))}({', '.join(parameters)})"


def spell(die) -> str:
    if die is None:
        return "void"
    if die.tag in QUALIFIERS:
        return f"{spell(type_of(die))} {QUALIFIERS[die.tag]}"
    if die.tag == "DW_TAG_pointer_type":
        return f"{spell(type_of(die))} *"
    if die.tag == "DW_TAG_array_type":
        return spell(type_of(die)) + "".join(f"[{length}]" for length in lengths(die))
    if die.tag == "DW_TAG_subroutine_type":
        return spell_function(die)
    return f"{RECORDS.get(die.tag, '')} {name_of(die)}".strip()


def struct_behind(die) -> str | None:
    """The struct that a pointer leads to, unless it is opaque."""
    die, is_pointer = unwrap(die), False
    while die and die.tag == "DW_TAG_pointer_type":
        die, is_pointer = unwrap(type_of(die)), True
    visible = is_pointer and die and die.tag in RECORDS and value(die, "byte_size")
    return name_of(die) if visible else None


def add_struct(interface: Interface, die) -> None:
    interface.structs[name_of(die)] = Struct(
        size_of(die),
        {
            name_of(member): Field(
                value(member, "data_member_location", 0),
                size_of(type_of(member)),
                spell(type_of(member)),
                struct_behind(type_of(member)),
            )
            for member in children(die, "member")
        },
        layout_of(die),
    )


def add_function(interface: Interface, name: str, die) -> None:
    interface.declarations[f"function {name}"] = spell_function(die)
    if name not in interface.symbols:
        return
    pointers = [type_of(parameter) for parameter in children(die, "formal_parameter")]
    pointers = [pointer for pointer in pointers if struct_behind(pointer)]
    # The size that a *_sized function takes is that of the first struct that it points at.
    if name.endswith("_sized") and pointers:
        first = pointers.pop(0)
        interface.sized.add(struct_behind(first))
        if type_of(first).tag == "DW_TAG_const_type":
            interface.filled.add(struct_behind(first))
    interface.unsized.update(map(struct_behind, pointers))


def add_entry(interface: Interface, die) -> None:
    name = name_of(die)
    if die.tag == "DW_TAG_enumeration_type":
        for constant in children(die, "enumerator"):
            if name_of(constant).startswith("KN_"):
                interface.declarations[f"constant {name_of(constant)}"] = (
                    f"{value(constant, 'const_value')} in {name or 'an enum'}"
                )
    elif die.tag == "DW_TAG_variable" and name.startswith("address_of_"):
        add_function(interface, name.removeprefix("address_of_"), type_of(type_of(die)))
    elif not name.startswith("kn_"):
        return
    elif die.tag == "DW_TAG_subprogram" and "DW_AT_declaration" not in die.attributes:
        add_function(interface, name, die)
    elif die.tag == "DW_TAG_typedef":
        interface.declarations[f"type {name}"] = spell(type_of(die))
    elif die.tag in RECORDS and value(die, "byte_size"):
        add_struct(interface, die)


def add_macros(interface: Interface, text: str) -> None:
    for name, parameters, body in re.findall(r"^#define (KN_\w+)(\(.*?\))?(.*)", text, re.M):
        # The body of a macro with parameters is as free to change as a function's.
        meaning = f"{parameters.count(',') + 1} parameters" if parameters else body
        interface.declarations[f"macro {name}"] = " ".join(re.findall(r"\w+|\S", meaning))


def run(command: list[str], source: str) -> str:
    done = subprocess.run(command + ["-"], input=source, capture_output=True, text=True)
    if done.returncode:
        raise CompileError(done.stderr)
    return done.stdout


def read_header(header: str, folders: list[Path], cc: str, clang: str = "clang") -> Interface:
    """`header` is knead/NAME.h, which `cc` compiles, or knead/NAME.cl, which `clang` does."""
    is_c = header.endswith(".h")
    opencl = [clang, "-xcl", "-cl-std=CL1.2", "-O0", "-femit-all-decls"]
    command = [cc, "-xc", "-std=c11"] if is_c else opencl
    command += [f"-I{folder}" for folder in folders]
    source = f"#include <{header}>\n"
    interface = Interface()
    text = run(command + ["-E", "-dD"], source)
    add_macros(interface, text)
    if is_c:
        # A prototype that nothing uses leaves no debug information.
        for name in sorted(set(re.findall(r"\b(kn_\w+)\(", text))):
            source += f"__typeof__({name}) *address_of_{name} = {name};\n"

    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder) / "header.o"
        debug = ["-gdwarf-4", "-fno-eliminate-unused-debug-types"]
        run(command + debug + ["-c", "-o", str(compiled)], source)
        elf = ELFFile(io.BytesIO(compiled.read_bytes()))
    interface.symbols = {
        symbol.name
        for symbol in elf.get_section_by_name(".symtab").iter_symbols()
        if symbol["st_shndx"] == "SHN_UNDEF" and symbol.name.startswith("kn_")
    }
    for unit in elf.get_dwarf_info().iter_CUs():
        for die in unit.get_top_DIE().iter_children():
            add_entry(interface, die)
    return interface


def read_exports(libraries: list[Path]) -> set[str]:
    """The functions that static or shared libraries give a program. A hidden one does not count,
    since it would be missing from a shared library."""
    table = subprocess.run(
        ["readelf", "--syms", "--wide", *libraries], capture_output=True, text=True, check=True
    ).stdout
    return set(re.findall(r" FUNC +GLOBAL +DEFAULT .*\d +(\w+)$", table, re.M))
