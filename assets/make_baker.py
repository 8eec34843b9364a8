#!/usr/bin/env python3
"""Writes baker.glb beside this file: a figure of dough, with a skeleton and two clips.

The shape is a smooth union of capsules, meshed by surface nets. It needs only Python.
"""

import itertools
import json
import math
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

Vector = Sequence[float]
Field = Callable[[Vector], float]

DOUGH, LINEN, SCARF, CURRANT = (0.85, 0.5, 0.2), (0.9, 0.9, 0.88), (0.7, 0.05, 0.04), (0.02, 0.01, 0.01)


class Bone(NamedTuple):
    name: str
    parent: int
    start: Vector
    end: Vector
    radius: float


def make_bones() -> list[Bone]:
    bones = [
        Bone("hips", -1, (0, 0.62, 0), (0, 0.72, 0), 0.24),
        Bone("chest", 0, (0, 0.8, 0), (0, 0.95, 0), 0.2),
        Bone("head", 1, (0, 1.3, 0), (0, 1.32, 0), 0.21),
    ]
    for side, x in (("left", 1), ("right", -1)):
        first = len(bones)
        bones += [
            Bone(f"{side} arm", 1, (0.2 * x, 1.0, 0), (0.42 * x, 0.9, 0), 0.075),
            Bone(f"{side} forearm", first, (0.42 * x, 0.9, 0), (0.62 * x, 0.8, 0.02), 0.08),
            Bone(f"{side} thigh", 0, (0.13 * x, 0.54, 0), (0.15 * x, 0.3, 0.01), 0.1),
            Bone(f"{side} shin", first + 2, (0.15 * x, 0.3, 0.01), (0.16 * x, 0.1, 0.02), 0.1),
        ]
    return bones


BONES = make_bones()
HEAD = 2
PIVOTS = [(0, 1.12, 0) if index == HEAD else bone.start for index, bone in enumerate(BONES)]


def to_bone(p: Vector, bone: Bone) -> float:
    axis = [b - a for a, b in zip(bone.start, bone.end)]
    along = sum((c - a) * d for c, a, d in zip(p, bone.start, axis)) / sum(d * d for d in axis)
    along = min(max(along, 0), 1)
    return math.dist(p, [a + d * along for a, d in zip(bone.start, axis)]) - bone.radius


def melt(distances: Sequence[float], sharpness: float) -> float:
    return -math.log(sum(math.exp(-sharpness * d) for d in distances)) / sharpness


def body(p: Vector) -> float:
    return melt([to_bone(p, bone) for bone in BONES], 45)


def hat(p: Vector) -> float:
    puffs = [(0.11 * math.cos(i * math.tau / 6), 1.7, 0.11 * math.sin(i * math.tau / 6)) for i in range(6)]
    band = max(math.hypot(p[0], p[2]) - 0.155, abs(p[1] - 1.56) - 0.1)
    return melt([band] + [math.dist(p, puff) - 0.1 for puff in puffs], 70)


def scarf(p: Vector) -> float:
    ring = math.hypot(math.hypot(p[0], p[2]) - 0.165, p[1] - 1.135) - 0.04
    return melt([ring, math.dist(p, (0.05, 1.08, 0.2)) - 0.045], 60)


def slope(field: Field, p: Vector) -> list[float]:
    def nudged(axis: int, by: float) -> float:
        return field([c + by * (i == axis) for i, c in enumerate(p)])

    rise = [nudged(axis, 1e-3) - nudged(axis, -1e-3) for axis in range(3)]
    return [r / math.hypot(*rise) for r in rise]


class Mesh:
    def __init__(self) -> None:
        self.arrays: dict[str, list[float]] = {
            name: [] for name in ("POSITION", "NORMAL", "COLOR_0", "JOINTS_0", "WEIGHTS_0")
        }
        self.indices: list[int] = []

    def add_vertex(self, field: Field, p: Vector, color: Vector, bone: int | None) -> int:
        for _ in range(3):
            depth = field(p)
            p = [c - depth * n for c, n in zip(p, slope(field, p))]
        pulls = [math.exp(-28 * to_bone(p, b)) if bone is None else i == bone for i, b in enumerate(BONES)]
        joints = sorted(range(len(BONES)), key=lambda i: -pulls[i])[:4]
        weights = [pulls[i] / sum(pulls[j] for j in joints) for i in joints]
        joints = [joint if weight else 0 for joint, weight in zip(joints, weights)]
        for array, values in zip(self.arrays.values(), (p, slope(field, p), color, joints, weights)):
            array += values
        return len(self.arrays["POSITION"]) // 3 - 1

    def add(self, field: Field, box: tuple[Vector, Vector], cell: float, color: Vector, bone: int | None) -> None:
        """Gives each cell that the surface crosses a vertex, and each edge that it crosses a quad."""
        sides = [range(math.floor(low / cell), math.ceil(high / cell) + 1) for low, high in zip(*box)]
        inside = {at: field([c * cell for c in at]) < 0 for at in itertools.product(*sides)}
        vertices: dict[tuple[int, ...], int] = {}
        for (at, is_inside), axis in itertools.product(inside.items(), range(3)):
            if inside.get(tuple(c + (i == axis) for i, c in enumerate(at)), False) == is_inside:
                continue
            quad = []
            for u, v in ((1, 1), (0, 1), (0, 0), (1, 0))[:: 1 if is_inside else -1]:
                corner = tuple(c - (0, u, v)[(i - axis) % 3] for i, c in enumerate(at))
                if corner not in vertices:
                    vertices[corner] = self.add_vertex(field, [(c + 0.5) * cell for c in corner], color, bone)
                quad.append(vertices[corner])
            self.indices += [quad[i] for i in (0, 1, 2, 0, 2, 3)]

    def add_ball(self, centre: Vector, radius: float, color: Vector, bone: int) -> None:
        box = ([c - 2 * radius for c in centre], [c + 2 * radius for c in centre])
        self.add(lambda p: math.dist(p, centre) - radius, box, radius / 2.3, color, bone)


def turn(x: float = 0, y: float = 0, z: float = 0) -> list[float]:
    """A quaternion from a rotation vector."""
    angle = math.hypot(x, y, z) or 1e-9
    return [c / angle * math.sin(angle / 2) for c in (x, y, z)] + [math.cos(angle / 2)]


def walk(phase: float) -> list[list[float]]:
    swing = math.sin(phase)
    pose = [turn(y=0.15 * swing, z=0.05 * math.cos(phase)), turn(0.06, -0.3 * swing), turn(y=0.12 * swing)]
    for x in (1, -1):
        bend = 0.55 + 0.5 * x * math.cos(phase + 0.6)
        pose += [turn(0.4 * x * swing, 0.4 * swing, -0.55 * x), turn(y=-0.6 * x), turn(-0.6 * x * swing - 0.2), turn(bend)]
    return pose


def wave(phase: float) -> list[list[float]]:
    sway = math.sin(phase)
    pose = [turn(), turn(z=0.06 * sway), turn(z=0.12 * sway)]
    return pose + [turn(z=0.8), turn(z=0.9 + 0.5 * sway), turn(), turn(), turn(z=0.6), turn(y=0.5), turn(), turn()]


class File:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, object]] = []

    def add(self, values: Sequence[float], kind: str, code: str = "f") -> int:
        lanes = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
        packed = struct.pack(f"<{len(values)}{code}", *values)
        stored = struct.unpack(f"<{len(values)}{code}", packed)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        self.accessors.append({
            "bufferView": len(self.views) - 1,
            "componentType": {"f": 5126, "H": 5123, "B": 5121}[code],
            "count": len(values) // lanes,
            "type": kind,
            "min": [min(stored[lane::lanes]) for lane in range(lanes)],
            "max": [max(stored[lane::lanes]) for lane in range(lanes)],
        })
        return len(self.accessors) - 1

    def add_clip(self, name: str, pose: Callable[[float], list[list[float]]], seconds: float) -> dict[str, object]:
        times = self.add([seconds * key / 16 for key in range(17)], "SCALAR")
        poses = [pose(math.tau * key / 16) for key in range(17)]
        bones = range(len(BONES))
        return {
            "name": name,
            "samplers": [{"input": times, "output": self.add([c for p in poses for c in p[i]], "VEC4")} for i in bones],
            "channels": [{"sampler": i, "target": {"node": i, "path": "rotation"}} for i in bones],
        }

    def write(self, path: Path, document: dict[str, object]) -> None:
        document |= {"buffers": [{"byteLength": len(self.data)}], "bufferViews": self.views, "accessors": self.accessors}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def make_node(index: int) -> dict[str, object]:
    parent = BONES[index].parent
    origin = PIVOTS[parent] if parent >= 0 else (0, 0, 0)
    children = [i for i, bone in enumerate(BONES) if bone.parent == index]
    node: dict[str, object] = {"name": BONES[index].name, "translation": [c - o for c, o in zip(PIVOTS[index], origin)]}
    return node | ({"children": children} if children else {})


def main() -> None:
    mesh = Mesh()
    mesh.add(body, ((-0.8, -0.1, -0.35), (0.8, 1.6, 0.35)), 0.034, DOUGH, None)
    mesh.add(hat, ((-0.3, 1.4, -0.3), (0.3, 1.9, 0.3)), 0.026, LINEN, HEAD)
    mesh.add(scarf, ((-0.3, 0.95, -0.3), (0.3, 1.25, 0.3)), 0.022, SCARF, 1)
    for x in (-0.075, 0.075):
        mesh.add_ball((x, 1.35, 0.19), 0.026, CURRANT, HEAD)
    mesh.add_ball((0, 1.29, 0.205), 0.035, (0.8, 0.3, 0.12), HEAD)
    mesh.add_ball((0, 0.9, 0.2), 0.028, CURRANT, 1)
    mesh.add_ball((0, 0.7, 0.235), 0.028, CURRANT, 0)

    file = File()
    attributes = {
        name: file.add(values, "VEC4" if name[0] in "JW" else "VEC3", "B" if name == "JOINTS_0" else "f")
        for name, values in mesh.arrays.items()
    }
    unbind = [c for x, y, z in PIVOTS for c in (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1)]
    file.write(Path(__file__).with_name("baker.glb"), {
        "asset": {"version": "2.0", "generator": "Knead's make_baker.py"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(BONES)]}],
        "nodes": [make_node(i) for i in range(len(BONES))] + [{"name": "baker", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": file.add(mesh.indices, "SCALAR", "H")}]}],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": file.add(unbind, "MAT4")}],
        "animations": [file.add_clip("Walk", walk, 1.0), file.add_clip("Wave", wave, 0.8)],
    })


if __name__ == "__main__":
    main()
