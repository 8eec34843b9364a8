"""The zip for Windows, unpacked and run under Wine. Pictures stay in the build's screenshots/."""
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["KNEAD_BUILD"])
SHOTS = BUILD / "screenshots"
os.environ["LC_ALL"] = "C.UTF-8"

PAINT = """// @image 16x12 rgba8
kernel void paint(global float4 *image)
{{ image[get_global_id(1) * 16 + get_global_id(0)] = (float4)({}, 1); }}
"""


def pixels(*source):
    command = ["ffmpeg", "-v", "error", *map(str, source), "-frames:v", "1", "-f", "rawvideo"]
    raw = subprocess.check_output([*command, "-pix_fmt", "rgb24", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, 3).astype(int)


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Unpacked(unittest.TestCase):
    def setUp(self):
        SHOTS.mkdir(exist_ok=True)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "mes jeux préférés 雨"
        zipfile.ZipFile(next(BUILD.glob("knead-*.zip"))).extractall(self.folder)
        self.package = next(self.folder.iterdir())

    def start(self, program, *words, **environment):
        self.log = self.folder / "log"
        with self.log.open("wb") as log:
            command = ["wine", self.package / "bin" / program, *map(str, words)]
            process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log,
                                       stderr=log, env=os.environ | environment)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def said(self):
        return self.log.read_text("utf-8")

    def finish(self, program, *words, code=0, **environment):
        self.assertEqual(self.start(program, *words, **environment).wait(300), code, self.said())
        return self.said()

    def play(self, scene, *words, **rest):
        return self.finish("knead.exe", "run", scene, "--size", "320x180", *words, **rest)

    def assert_has_picture(self, path):
        self.assertGreater(len(np.unique(pixels("-i", path) // 4, axis=0)), 20, path)


class Demos(Unpacked):
    def test_each_draws_quietly_in_a_window(self):
        names = [line.split()[0] for line in self.finish("knead.exe", "list").splitlines()]
        built = [*SOURCE.glob("demos/*.c"), *SOURCE.glob("kernels/scenes/*.cl")]
        self.assertEqual(names, sorted(file.stem for file in built))
        for name in names:
            with self.subTest(name):
                shot = SHOTS / f"{name}.png"
                said = self.play(name, "--frames", 6, "--dt", "1/8", "--screenshot", windows_path(shot))
                self.assertEqual(said, "")
                self.assert_has_picture(shot)


class Files(Unpacked):
    def test_models_load_from_any_path(self):
        shutil.copy(SOURCE / "assets/baker.glb", self.folder / "le pâtissier 雨.glb")
        subprocess.check_call(["gltfpack", "-c", "-i", SOURCE / "assets/baker.glb", "-o",
                               self.folder / "serré.gltf"], stderr=subprocess.DEVNULL)
        draco = "/usr/share/assimp/models/glTF2/draco/2CylinderEngine.gltf"
        for model in (self.folder / "le pâtissier 雨.glb", self.folder / "serré.gltf", draco):
            self.play("ripple", "--headless", "--frames", 1, "--mesh", windows_path(model),
                      "--stats", "mesuré.json", "--export", "exporté.obj")
            faces = (self.folder / "exporté.obj").read_text().count("\nf ")
            self.assertGreater(faces, 1000)
            self.assertEqual(faces, json.loads((self.folder / "mesuré.json").read_text())["triangles"])
        self.assertEqual(list(self.folder.glob("*.tmp")), [])

    def test_an_input_is_never_overwritten_and_messages_are_utf8(self):
        self.finish("knead.exe", "new", "scène.cl")
        before = (self.folder / "scène.cl").read_bytes() + b"// my work"
        (self.folder / "scène.cl").write_bytes(before)
        self.assertIn("already exists", self.finish("knead.exe", "new", "scène.cl", code=1))
        self.assertEqual(self.finish("knead.exe", "check", "*.cl"), "")
        self.assertIn("scène.cl", self.play("scène.cl", "--frames", 1, "--trace", ".\\SCÈNE.CL", code=1))
        self.assertEqual((self.folder / "scène.cl").read_bytes(), before)
        self.assertIn("folder does not exist", self.play("scale", "--stats", "absent\\a.json", code=1))
        self.assertIn("Invalid", self.play("scale", "--screenshot", "at 09:10.png", code=1))

    def test_a_window_that_cannot_have_the_size_says_so(self):
        said = self.play("scale", "--size", "32x32", "--frames", 1, "--screenshot", "small.png")
        self.assertIn("--headless", said)

    def test_every_frame_reaches_ffmpeg(self):
        words = ("scale", "--headless", "--frames", 3, "--record", "mon été.mp4", "--trace", "trace.json")
        self.assertIn("install ffmpeg", self.play(*words, code=1))
        self.play(*words, WINEPATH=windows_path(BUILD / "stand-ins"))
        self.assertEqual((self.folder / "mon été.mp4").stat().st_size, 3 * 320 * 180 * 4)
        spans = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertEqual(sum(span["name"] == "frame" for span in spans), 3)


class Window(Unpacked):
    def wait_until(self, condition):
        deadline = time.monotonic() + int(os.environ.get("KNEAD_TEST_PATIENCE", 180))
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.said())
            time.sleep(0.1)

    def await_colour(self, colour, least):
        screen = ("-f", "x11grab", "-i", os.environ["DISPLAY"])
        self.wait_until(lambda: (abs(pixels(*screen) - colour).max(axis=1) < 40).sum() > least)

    def keep_picture(self, name):
        subprocess.check_call(["ffmpeg", "-v", "error", "-y", "-f", "x11grab", "-i",
                               os.environ["DISPLAY"], "-frames:v", "1", SHOTS / name])

    def quit(self, player):
        def has_quit():
            # A window that has come back leaves the keyboard where it was, until it is clicked.
            subprocess.call("xdotool mousemove 500 300 click 1 key Escape".split())
            return player.poll() is not None
        self.wait_until(has_quit)
        self.assertEqual(player.returncode, 0, self.said())

    def test_a_kernel_reloads_and_outlives_a_crash_and_a_hang(self):
        scene = self.folder / "ma scène.cl"
        scene.write_text(PAINT.format("1, 0, 0"))
        player = self.start("knead.exe", "run", windows_path(scene), "--size", "800x600", "--patience", 3)
        self.await_colour((255, 0, 0), 100000)
        scene.write_text(PAINT.format("0, 0, 1"), newline="\r\n")
        self.await_colour((0, 0, 255), 100000)
        for name, body in (("wild", "a[1L << 44] = 1"), ("spin", "for (;;) *a = 1")):
            scene.write_text(PAINT.format("0, 0, 1") + f"kernel void {name}(global volatile int *a) {{ {body}; }}")
            self.wait_until(lambda: f"kernel '{name}'" in self.said())
            self.await_colour((255, 123, 114), 500)
            self.keep_picture(f"after {name}.png")
        scene.write_text(PAINT.format("0, 1, 0"))
        self.await_colour((0, 255, 0), 100000)
        self.quit(player)

    def test_an_effect_reloads(self):
        def save(colour):
            emitter = {"rate": 200, "lifetime": 1, "size": 0.4, "blended": True, "color": colour}
            (self.folder / "fumée.json").write_text(json.dumps({"version": 1, "emitters": [emitter]}))
        save([0, 1, 0, 1])
        player = self.start("knead.exe", "run", "fumée.json", "--size", "1100x700")
        self.await_colour((0, 240, 0), 200)
        save([0, 0, 1, 1])
        self.await_colour((0, 0, 240), 200)
        self.keep_picture("effect editor.png")
        self.quit(player)


class Games(Unpacked):
    def test_the_arena_plays_with_the_packages_own_files(self):
        shot = SHOTS / "arena.png"
        self.finish("embed_arena.exe", "--frames", 60, "--fighters", 8, "--height", 360,
                    "--picture", windows_path(shot))
        self.assert_has_picture(shot)
        (self.package / "share/knead/effects/crater.cl").write_text("broken")
        self.assertIn("crater.cl:1", self.finish("embed_arena.exe", "--frames", 1, code=1))

    def test_another_project_links_the_engine(self):
        game = self.folder / "game"
        subprocess.check_call(["cmake", "-S", SOURCE / "tests/package/game", "-B", game, "-G", "Ninja",
                               "-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc",
                               f"-DCMAKE_PREFIX_PATH={self.package}"])
        subprocess.check_call(["cmake", "--build", game])
        shutil.copy(game / "engine.exe", self.package / "bin")
        self.assertEqual(self.finish("engine.exe").strip(), "25")


if __name__ == "__main__":
    unittest.main()
