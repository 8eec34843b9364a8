"""Models as Knead loads them, against worked examples and independent readers.

    test_models.py DUMP_MODEL [SUITE]
"""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

import plain_reference
from gltf_reference import Gltf

HERE = Path(__file__).resolve().parent
BAKER = HERE.parents[1] / "assets/baker.glb"
CORPUS = Path("/usr/share/assimp/models")
REFUSED = 3


class Refusal(Exception):
    pass


class Model:
    def __init__(self, path, times=()):
        done = subprocess.run([sys.argv[1], path, *map(str, times)], capture_output=True)
        if done.returncode == REFUSED:
            raise Refusal(done.stderr.decode(errors="replace").replace(str(path), ""))
        assert done.returncode == 0 and not done.stderr, done.stderr
        line, _, data = done.stdout.partition(b"\n")
        facts = json.loads(line)
        self.warning, self.durations = facts["warning"].replace(str(path), ""), facts["durations"]
        self.indices = np.frombuffer(data, "u4", facts["indices"]).reshape(-1, 3)
        poses = np.frombuffer(data, "f4", offset=4 * facts["indices"]).reshape(-1, facts["vertices"], 3).astype(float)
        self.points, self.poses = poses[0], poses[1:].reshape(len(self.durations), len(times), *poses[0].shape)


def normals_of(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def area_of(triangles):
    return np.linalg.norm(normals_of(triangles), axis=1).sum()


def assert_same_triangles(found, expected):
    """In order. A triangle may start at any corner, and a mirror reverses it."""
    assert found.shape == expected.shape, (found.shape, expected.shape)
    nearest = np.linalg.norm(found[:, :, None] - expected[:, None], axis=3).min(1)
    assert nearest.max() <= 2e-5 * np.abs(expected).max() + 1e-6, nearest.max()


def check_gltf(path, times=(-1, 0.11, 0.25, 0.7, 1.3, 99)):
    model, reference = Model(path, times), Gltf(path)
    assert_same_triangles(model.points[model.indices], reference.triangles())
    clips = reference.root.get("animations", [])
    np.testing.assert_allclose(model.durations, [reference.duration(clip) for clip in clips], atol=1e-6)
    for clip, poses in zip(clips, model.poses):
        for seconds, pose in zip(times, poses):
            assert_same_triangles(pose[model.indices], reference.triangles(clip, seconds))
    return len(clips)


class Cases(unittest.TestCase):
    """The values in cases/models.json follow from the formats' rules. Its looks are in materials.c."""

    def test_each_has_its_worked_values(self):
        for name, case in json.loads((HERE / "cases/models.json").read_text()).items():
            with self.subTest(name):
                model = Model(HERE / "cases" / name, [case.get("time", 0)])
                if "or_warns" in case and re.search(case["or_warns"], model.warning):
                    continue
                self.assertEqual(model.warning, "")
                if "area" in case:
                    self.assertAlmostEqual(area_of(model.points[model.indices]), case["area"], 4)
                if "vertices" in case:
                    points = model.poses[0, 0] if "time" in case else model.points
                    self.assertEqual(len(points), len(case["vertices"]))
                    for wanted in case["vertices"]:
                        self.assertLess(np.linalg.norm(points - wanted, axis=1).min(), 3e-3)

    def test_each_gltf_matches_the_reference_at_other_times(self):
        for path in sorted(HERE.glob("cases/*.gltf")):
            if path.stem != "second-joint-set":
                with self.subTest(path.name):
                    check_gltf(path)

    def load_changed_fbx(self, *changes):
        text = (HERE / "cases/fbx-pre-rotation.fbx").read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.fbx").write_text(text)
            return Model(Path(folder, "a.fbx"), [0.25])

    def test_an_fbx_with_z_up_stands_upright(self):
        whole = '", "int", "Integer", "",'
        plain = self.load_changed_fbx()
        turned = self.load_changed_fbx(*((name + whole + old, name + whole + new) for name, old, new in (
            ("UpAxis", "1", "2"), ("FrontAxis", "2", "1"), ("FrontAxisSign", "1", "-1"))))
        np.testing.assert_allclose(turned.poses, plain.poses[..., [0, 2, 1]] * [1, 1, -1], atol=1e-5)

    def test_an_fbx_shape_starts_at_its_own_weight(self):
        shape = """Geometry: 10, "Geometry::lift", "Shape" {
            Indexes: *1 {\n a: 0\n }
            Vertices: *3 {\n a: 0,0,4\n }
            Normals: *3 {\n a: 0,0,0\n }
        }
        Deformer: 11, "Deformer::shapes", "BlendShape" {\n Version: 100\n }
        Deformer: 12, "SubDeformer::lift", "BlendShapeChannel" {
            DeformPercent: 25
            FullWeights: *1 {\n a: 100\n }
        }
        Model: 2,"""
        links = 'C: "OO",11,1\n C: "OO",12,11\n C: "OO",10,12\n C: "OO",2,0'
        model = self.load_changed_fbx(("Model: 2,", shape), ('C: "OO",2,0', links))
        np.testing.assert_allclose(sorted(model.points[:, 2]), [0, 0, 1], atol=1e-5)

    def test_utf16_gives_the_same_model_unless_it_is_cut_short(self):
        for name in "leading-dot.obj", "float-indices.ply", "step-keys.gltf":
            plain = HERE / "cases" / name
            for encoding in "utf-16-le", "utf-16-be":
                with self.subTest(name, encoding=encoding), tempfile.TemporaryDirectory() as folder:
                    path, wide = Path(folder, name), ("\ufeff" + plain.read_text()).encode(encoding)
                    path.write_bytes(wide)
                    np.testing.assert_array_equal(Model(path).points, Model(plain).points)
                    path.write_bytes(wide[:-1])
                    self.assertRaisesRegex(Refusal, "UTF-16 text is cut short", Model, path)

    def test_base64_needs_no_padding_and_may_be_wrapped(self):
        points = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0.3]])
        for lead in range(3):
            digits = base64.encodebytes(bytes(4 * lead + 24) + points.tobytes()).decode()
            for text in digits, digits.replace("\n", "").rstrip("="):
                with self.subTest(text), tempfile.TemporaryDirectory() as folder:
                    Path(folder, "a.gltf").write_text(json.dumps({
                        "asset": {"version": "2.0"},
                        "buffers": [{"uri": "data:application/octet-stream;base64," + text, "byteLength": 4 * lead + 60}],
                        "bufferViews": [{"buffer": 0, "byteOffset": 4 * lead + 24, "byteLength": 36}],
                        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}))
                    np.testing.assert_array_equal(Model(Path(folder, "a.gltf")).points, points)

    def test_a_line_that_a_ply_header_cannot_have_is_named(self):
        text = (HERE / "cases/float-indices.ply").read_text()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a.ply")
            path.write_text(text.replace("property list", "propety list"))
            self.assertIn("starts with 'propety'", Model(path).warning)

    def test_an_extension_is_named_once_or_refused(self):
        root = json.loads((HERE / "cases/quantized.gltf").read_text())
        root["extensionsUsed"] += ["ACME_fur", "ACME_fur"]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fur.gltf")
            path.write_text(json.dumps(root))
            self.assertEqual(Model(path).warning.count("ACME_fur"), 1)
            path.write_text(json.dumps(root | {"extensionsRequired": ["ACME_fur"]}))
            self.assertRaisesRegex(Refusal, "^: it requires the extension ACME_fur", Model, path)


class Corpus(unittest.TestCase):
    """Debian's assimp-testmodels. Each file that is not listed here must match a reference."""

    REFUSALS = {
        "OBJ/number_formats.obj": "'3.1.e2' is none",
        "glTF/BoxTextured-glTF-Binary/BoxTextured.glb": "cut short",
        "glTF2/BoxTextured-glTF-techniqueWebGL/": "requires the extension KHR_technique_webgl",
        "glTF2/BoxWithInfinites": "infinite",
        "glTF2/IncorrectVertexArrays/": "past the end of its buffer",
        "glTF2/IndexOutOfRange/": "a vertex that is not there",
        "glTF2/MissingBin/": "is missing",
        "glTF2/RecursiveNodes/": "its own ancestor",
        "glTF2/SchemaFailures/": "is missing",
        "glTF2/TestNoRootNode/": "no vertices",
        "glTF2/wrongTypes/badArray": "no list of primitives",
        "invalid/crash-30d6d0f7": "its header has an unknown type",
        "invalid/empty": "empty",
        "invalid/malformed.obj": "a vertex that is not there",
        "invalid/malformed2.obj": "fewer than three corners",
    }

    def check_plain(self, path):
        model, (points, faces) = Model(path), plain_reference.read(path)
        self.assertEqual(len(model.indices), sum(len(face) - 2 for face in faces))
        used = points[np.unique(np.concatenate(faces))] if faces else points
        shown = model.points[model.indices.ravel()] if faces else model.points
        np.testing.assert_allclose([shown.min(0), shown.max(0)], [used.min(0), used.max(0)], 1e-6, 1e-6)
        first = 0
        for face in faces:
            fan = normals_of(points[[[face[0], b, c] for b, c in zip(face[1:], face[2:])]])
            cut = normals_of(model.points[model.indices[first : first + len(fan)]])
            first += len(fan)
            # However it is cut, a face keeps its area as a vector.
            self.assertLess(np.abs(cut.sum(0) - fan.sum(0)).max(), 1e-5 * (1 + np.ptp(used)) ** 2)

    def check(self, path, name):
        reason = next((reason for start, reason in self.REFUSALS.items() if name.startswith(start)), None)
        if reason:
            self.assertRaisesRegex(Refusal, reason, Model, path)
        elif name == "PLY/pond.0.ply" and path.stat().st_size < 276 + 70051 * 31:  # as on Debian 12
            self.assertRaisesRegex(Refusal, "cut short", Model, path)
        elif name == "PLY/issue623.ply":  # its vertices lack a list that the header promises
            self.assertEqual(len(Model(path).points), 24)
        elif path.suffix.lower() not in (".gltf", ".glb"):
            self.check_plain(path)
        elif name.startswith("glTF/"):  # version 1, which Assimp reads
            self.assertGreater(area_of((model := Model(path)).points[model.indices]), 0)
        elif "/draco/" in name:
            model, plain = Model(path), Gltf(next(CORPUS.glob("glTF2/2CylinderEngine*/*.glb"))).triangles()
            self.assertAlmostEqual(area_of(model.points[model.indices]) / area_of(plain), 1, 1)
        elif len(Gltf(path).triangles()):
            check_gltf(path)
        else:
            self.assertEqual(len(Model(path).indices), 0)

    def test_each_loads_right_or_is_refused_with_its_reason(self):
        if not CORPUS.is_dir():
            self.skipTest(f"{CORPUS} is missing: install assimp-testmodels")
        paths = [path for path in sorted(CORPUS.rglob("*")) if path.suffix.lower() in (".gltf", ".glb", ".obj", ".ply", ".stl")]
        self.assertGreater(len(paths), 90)
        for path in paths:
            with self.subTest(name := path.relative_to(CORPUS).as_posix()):
                self.check(path, name)


class Animation(unittest.TestCase):
    def test_the_baker_matches_an_independent_skinner(self):
        self.assertGreater(check_gltf(BAKER), 0)

    def test_every_clip_of_real_models_does_too(self):
        folder = Path(os.environ.get("KNEAD_MODELS", "/nonexistent"))
        if not folder.is_dir():
            self.skipTest("KNEAD_MODELS names no folder")
        for name in "knight.glb", "character/character.glb", "morph/AnimatedMorphCube.gltf":
            with self.subTest(name):
                self.assertGreater(check_gltf(folder / name), 0)

    def test_a_file_compressed_by_meshoptimizer_moves_as_the_plain_one(self):
        if not shutil.which("gltfpack"):
            self.skipTest("gltfpack is missing")
        with tempfile.TemporaryDirectory() as folder:
            plain, packed = Path(folder, "plain.glb"), Path(folder, "packed.glb")
            subprocess.run(["gltfpack", "-i", BAKER, "-o", plain], check=True)
            subprocess.run(["gltfpack", "-i", BAKER, "-o", packed, "-c"], check=True)
            check_gltf(plain)
            first, second = Model(plain, [0.3]), Model(packed, [0.3])
            assert_same_triangles(second.poses[0, 0][second.indices], first.poses[0, 0][first.indices])


unittest.main(argv=sys.argv[:1] + sys.argv[2:], verbosity=2)
