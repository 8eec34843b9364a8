"""The points and faces of well-formed OBJ, PLY and STL files, read as simply as can be."""

import re
import struct

import numpy as np

PLY_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d",
             "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I", "float32": "f", "float64": "d"}


def read_obj(data):
    points, faces = [], []
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "latin-1")
    for words in (line.partition("#")[0].split() for line in re.sub(r"\\\r?\n", " ", text).splitlines()):
        if words[:1] == ["v"]:
            points.append([float(word) for word in words[1:4]])
        if words[:1] == ["f"]:
            numbers = [int(word.split("/")[0]) for word in words[1:]]
            faces.append([number - 1 if number > 0 else len(points) + number for number in numbers])
    return points, faces


def read_stl(data):
    if len(data) >= 84 and len(data) == 84 + 50 * struct.unpack_from("<I", data, 80)[0]:
        points = np.ndarray(((len(data) - 84) // 50, 3, 3), "<f4", data, 96, (50, 12, 4)).reshape(-1, 3)
    else:
        points = np.array(re.findall(rb"vertex\s+(\S+)\s+(\S+)\s+(\S+)", data), float)
    return points, np.arange(len(points)).reshape(-1, 3).tolist()


def read_ply(data):
    header, body = re.split(rb"end_header[ \t]*\r?\n", data, maxsplit=1)
    order, words, at = "<" if b"little" in header else ">", iter(body.split()), 0

    def take(kind):
        nonlocal at
        if b"format ascii" in header:
            return float(next(words))
        at += struct.calcsize(PLY_TYPES[kind])
        return struct.unpack_from(order + PLY_TYPES[kind], body, at - struct.calcsize(PLY_TYPES[kind]))[0]

    elements = {}
    for name, count, rest in re.findall(r"^element (\S+) (\d+)(.*?)(?=^element|\Z)", header.decode("latin-1"), re.M | re.S):
        fields = [line.split() for line in re.findall(r"^property (.*)", rest, re.M)]
        elements[name] = [
            {f[-1]: [int(take(f[2])) for _ in range(int(take(f[1])))] if f[0] == "list" else take(f[0]) for f in fields}
            for _ in range(int(count))
        ]
    faces = [face.get("vertex_indices", face.get("vertex_index")) for face in elements.get("face", [])]
    return [[vertex[axis] for axis in "xyz"] for vertex in elements["vertex"]], faces


def read(path):
    points, faces = {".obj": read_obj, ".stl": read_stl, ".ply": read_ply}[path.suffix.lower()](path.read_bytes())
    return np.array(points, float), [face for face in faces if len(face) > 2]
