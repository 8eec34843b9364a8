"""A glTF 2.0 reader and skinner that follows the specification, and shares nothing with Knead's."""

import base64
import json
import struct
from urllib.parse import unquote

import numpy as np

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
LANES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def rotation_matrix(quaternion):
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def slerp(a, b, share):
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b) * (1 if a @ b >= 0 else -1)
    angle = np.arccos(min(a @ b, 1))
    return a + (b - a) * share if angle < 1e-6 else a * np.sin((1 - share) * angle) + b * np.sin(share * angle)


def triangles_of(indices, mode):
    if mode == 4:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    corners = {5: lambda i: (i, i + 1 + i % 2, i + 2 - i % 2), 6: lambda i: (i + 1, i + 2, 0)}.get(mode)
    return indices[np.array([corners(i) for i in range(len(indices) - 2)] if corners else [], int).reshape(-1, 3)]


class Gltf:
    def __init__(self, path):
        data, binary = path.read_bytes(), None
        if data[:4] == b"glTF":
            (size,) = struct.unpack_from("<I", data, 12)
            data, binary = data[20 : 20 + size], data[28 + size :]
        self.root = json.loads(data)
        self.buffers = [self.load(path, each["uri"]) if "uri" in each else binary for each in self.root["buffers"]]
        self.accessors = {}

    @staticmethod
    def load(path, uri):
        return base64.b64decode(uri.split(",")[1]) if uri.startswith("data:") else (path.parent / unquote(uri)).read_bytes()

    def view(self, place, kind, count, lanes):
        view, kind = self.root["bufferViews"][place["bufferView"]], np.dtype(TYPES[kind])
        offset = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        strides = (view.get("byteStride") or lanes * kind.itemsize, kind.itemsize)
        return np.ndarray((count, lanes), kind, self.buffers[view["buffer"]], offset, strides)

    def read(self, index):
        if index not in self.accessors:
            given = self.root["accessors"][index]
            kind, count, lanes = given["componentType"], given["count"], LANES[given["type"]]
            values = np.zeros((count, lanes)) + (self.view(given, kind, count, lanes) if "bufferView" in given else 0)
            if sparse := given.get("sparse"):
                places = self.view(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
                values[places[:, 0]] = self.view(sparse["values"], kind, sparse["count"], lanes)
            scaled = given.get("normalized") and kind != 5126
            self.accessors[index] = np.maximum(values / np.iinfo(TYPES[kind]).max, -1) if scaled else values
        return self.accessors[index]

    def sample(self, sampler, path, seconds):
        times, kind = self.read(sampler["input"])[:, 0], sampler.get("interpolation")
        keys = self.read(sampler["output"]).reshape(len(times), 3 if kind == "CUBICSPLINE" else 1, -1)
        values, i = keys[:, keys.shape[1] // 2], max(np.searchsorted(times, seconds, "right") - 1, 0)
        if kind == "STEP" or not times[0] < seconds < times[-1]:
            return values[i]
        span = times[i + 1] - times[i]
        t, a, b = (seconds - times[i]) / span, values[i], values[i + 1]
        if kind == "CUBICSPLINE":
            slopes = span * ((t**3 - 2 * t**2 + t) * keys[i, 2] + (t**3 - t**2) * keys[i + 1, 0])
            return (2 * t**3 - 3 * t**2 + 1) * a + (3 * t**2 - 2 * t**3) * b + slopes
        return slerp(a, b, t) if path == "rotation" else a + (b - a) * t

    def duration(self, clip):
        return max(self.read(each["input"]).max() for each in clip["samplers"])

    def place(self, nodes, index, parent, placed):
        node, local = nodes[index], np.eye(4)
        local[:3, :3] = rotation_matrix(np.array(node.get("rotation", [0, 0, 0, 1]))) * node.get("scale", 1)
        local[:3, 3] = node.get("translation", 0)
        placed[index] = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local)
        for child in node.get("children", []):
            self.place(nodes, child, placed[index], placed)

    def skin(self, skin, attributes, placed):
        joints = np.array([placed[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            joints = joints @ self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)[: len(joints)]
        weights = self.read(attributes["WEIGHTS_0"])
        chosen = joints[self.read(attributes["JOINTS_0"]).astype(int)]
        return np.einsum("vj,vjab->vab", weights / weights.sum(1, keepdims=True), chosen)

    def primitive(self, node, given, matrix, placed):
        attributes = given["attributes"]
        points = self.read(attributes["POSITION"])
        weights = node.get("weights", self.root["meshes"][node["mesh"]].get("weights", []))
        for weight, target in zip(weights, given.get("targets", [])):
            points = points + (weight * self.read(target["POSITION"]) if "POSITION" in target else 0)
        if "skin" in node and "JOINTS_0" in attributes:
            matrix = self.skin(self.root["skins"][node["skin"]], attributes, placed)
        points = (matrix @ np.c_[points, np.ones(len(points))][:, :, None])[:, :3, 0]
        indices = self.read(given["indices"])[:, 0].astype(int) if "indices" in given else np.arange(len(points))
        return points[triangles_of(indices, given.get("mode", 4))]

    def triangles(self, clip=None, seconds=0):
        """Each one's corners, in the order of the scene's nodes."""
        nodes, placed = [dict(node) for node in self.root["nodes"]], {}
        for channel in clip["channels"] if clip else []:
            path = channel["target"]["path"]
            nodes[channel["target"]["node"]][path] = self.sample(clip["samplers"][channel["sampler"]], path, seconds)
        for root in self.root["scenes"][self.root.get("scene", 0)]["nodes"]:
            self.place(nodes, root, np.eye(4), placed)
        return np.concatenate([
            self.primitive(nodes[index], each, matrix, placed)
            for index, matrix in placed.items() if "mesh" in nodes[index]
            for each in self.root["meshes"][nodes[index]["mesh"]]["primitives"]
        ])
