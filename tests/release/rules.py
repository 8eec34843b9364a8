"""The rules for growing the API, as docs/architecture.md gives them. Each yields its faults."""

from collections.abc import Iterator

from interface import Interface, Struct

# A struct may grow if calls take its size. So may these, and no others:
MADE_BY_KNEAD = {"kn_span", "kn_trial", "kn_native_handles", "kn_scene_info", "kn_clip"}
# These can also come from a caller with no size, and Knead then reads only the fields of 0.1.0.
READ_AS_FIRST_RELEASED = {"kn_geometry", "kn_input", "kn_model", "kn_part", "kn_material"}


def struct_faults(name: str, old: Struct, new: Struct, may_grow: bool) -> Iterator[str]:
    for member, released in old.fields.items():
        if new.fields.get(member) != released:
            yield f"field {name}.{member} was {released}, and is {new.fields.get(member, 'gone')}"
    for member, added in new.fields.items():
        is_new = member not in old.fields and not member.startswith("reserved")
        if is_new and added.offset < old.size:
            yield f"field {name}.{member} starts inside the released {old.size} bytes"
    if new.size < old.size or (new.size > old.size and not may_grow):
        yield f"struct {name} must stay {old.size} bytes, and is {new.size}"


def changes(old: Interface, new: Interface) -> Iterator[str]:
    for name, released in old.declarations.items():
        now = new.declarations.get(name, "gone")
        if now != released and name != "macro KN_VERSION":
            yield f"{name} was {released}, and is {now}"
    growing = old.sized | MADE_BY_KNEAD | READ_AS_FIRST_RELEASED
    for name, struct in old.structs.items():
        if name in new.structs:
            yield from struct_faults(name, struct, new.structs[name], name in growing)
        else:
            yield f"struct {name} is gone"


def missing_symbols(old: Interface, exported: set[str]) -> Iterator[str]:
    for name in old.symbols - exported:
        yield f"symbol {name} is not exported"


def traps(new: Interface) -> Iterator[str]:
    """What would do no harm today, but would keep a struct from growing once it is released."""
    for name in new.filled:
        struct = new.structs[name]
        padding = struct.size - max(each.offset + each.size for each in struct.fields.values())
        if padding:
            yield f"struct {name} ends in padding: close it with uint8_t reserved[{padding}]"

    unsized = set(new.unsized)
    for name in new.filled | READ_AS_FIRST_RELEASED & new.structs.keys():
        unsized.update(each.target for each in new.structs[name].fields.values())
    for name in unsized & new.sized - READ_AS_FIRST_RELEASED:
        yield f"struct {name} can grow, but a caller can pass it without its size"
