#!/usr/bin/env python3
"""Paints the textures in effects/ beside this file: those named as arguments, or all of them.

Each is a function from a place in a frame, with both coordinates from -1 to 1 and y upwards, to
linear light and opacity. It needs only Python.
"""

import math
import random
import struct
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Pixel = tuple[float, float, float, float]
Painter = Callable[[float, float, int], Pixel]

_dice = random.Random(7)
LATTICE = [_dice.random() for _ in range(1 << 15)]


def lattice(x: int, y: int, z: int) -> float:
    return LATTICE[(x & 31) | (y & 31) << 5 | (z & 31) << 10]


def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


def ramp(low: float, high: float, value: float) -> float:
    """Rises smoothly from 0 at `low` to 1 at `high`, which may be the lesser."""
    t = min(max((value - low) / (high - low), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def bell(distance: float, width: float) -> float:
    return math.exp(-((distance / width) ** 2))


def noise(x: float, y: float, z: float) -> float:
    """Value noise, from -1 to 1."""
    i, j, k = math.floor(x), math.floor(y), math.floor(z)
    u, v, w = ramp(0, 1, x - i), ramp(0, 1, y - j), ramp(0, 1, z - k)
    near, far = (
        mix(mix(lattice(i, j, n), lattice(i + 1, j, n), u), mix(lattice(i, j + 1, n), lattice(i + 1, j + 1, n), u), v)
        for n in (k, k + 1)
    )
    return 2 * mix(near, far, w) - 1


def fractal(x: float, y: float, z: float, octaves: int = 4) -> float:
    total, weight = 0.0, 0.6
    for _ in range(octaves):
        total += weight * noise(x, y, z)
        # Turning each octave hides the lattice's rows.
        x, y, z, weight = 1.6 * x - 1.2 * y + 5, 1.2 * x + 1.6 * y + 3, 1.4 * z + 7, weight / 2
    return total


def lumps(x: float, y: float, time: float) -> float:
    """Worley's cells as domes: 1 at the top of one, and about 0.4 in the creases between."""
    i, j, nearest = math.floor(x), math.floor(y), 0.0
    for a in (i - 1, i, i + 1):
        for b in (j - 1, j, j + 1):
            cx = a + 0.5 + 0.38 * math.sin(20 * lattice(a, b, 0) + time)
            cy = b + 0.5 + 0.38 * math.sin(20 * lattice(a, b, 1) + time)
            nearest += math.exp(-12 * ((x - cx) ** 2 + (y - cy) ** 2))
    return 1 + math.log(nearest) / 12


def billows(x: float, y: float, time: float) -> float:
    """Lumps upon lumps, from about 0.3 to 1."""
    x, y = x + 0.1 * fractal(2 * x, 2 * y, time, 3), y + 0.1 * fractal(2 * x + 9, 2 * y, time, 3)
    layers = ((2.1, 0.5), (4.7, 0.32), (10.3, 0.18))
    return sum(weight * lumps(x * scale + 3 * scale, y * scale, time) for scale, weight in layers)


def fire_color(heat: float) -> tuple[float, float, float]:
    """From black at 0, through red and orange, to pale yellow at 1."""
    heat = min(max(heat, 0.0), 1.0)
    return heat**1.3, 0.05 * heat + 0.6 * heat**3.2, 0.01 * heat + 0.22 * heat**6


def glow(light: float) -> Pixel:
    return 1.0, 1.0, 1.0, light


def flame_of(heat: float) -> Pixel:
    red, green, blue = fire_color(heat)
    return (1.0, green / red, blue / red, red) if red > 0 else (1.0, 0.0, 0.0, 0.0)


def fireball(x: float, y: float, frame: int) -> Pixel:
    """A ball of flame that cools from its creases outwards into smoke, and then thins."""
    life = frame / 15
    swell = 0.86 + 0.2 * life
    height, radius = billows(x / swell, y / swell, 1.6 * life), math.hypot(x, y)
    body = 0.8 - radius + 0.95 * (height - 0.82)
    cover = ramp(0, 0.14 + 0.45 * life, body) * ramp(1, 0.88, radius)
    heat = 0.78 + 0.45 * body + 1.25 * (height - 0.85) - 1.25 * life
    soot = 0.09 * ramp(0.45, 1.1, height) * ramp(0.1, 0.6, life) + 0.012
    red, green, blue = fire_color(heat)
    return red + soot, green + soot, blue + soot, cover


def smoke(x: float, y: float, frame: int) -> Pixel:
    """A rolling puff that frays."""
    life = frame / 15
    height, radius = billows(0.8 * x + 4, 0.8 * y, 2.2 * life), math.hypot(x, y)
    wisps = fractal(2.6 * x, 2.6 * y, 3 + 1.3 * life)
    body = 0.82 - radius + 0.7 * (height - 0.82) + (0.12 + 0.4 * life) * wisps - 0.08 * life
    grey = 0.42 + 0.58 * ramp(0.5, 1.02, height + 0.15 * wisps)
    return grey, grey, grey, ramp(0, 0.5 + 0.35 * life, body) * ramp(1, 0.8, radius)


def flame(x: float, y: float, frame: int) -> Pixel:
    """A tongue that climbs, tears off and burns out."""
    life, up = frame / 15, (y + 1) / 2
    rise = 1.9 * y - 2.6 * life
    x += (0.12 + 0.65 * up) * fractal(1.3 * x + 11, rise, 1.2 * life, 3)
    width = 0.95 * math.sqrt(ramp(0, 0.3, up) + 1e-9) * (1 - up) ** 0.8
    body = width - abs(x) + (0.1 + 0.4 * up + 0.3 * life) * fractal(3 * x, 1.4 * rise, 5 + life) - 0.4 * life**2
    heat = ramp(-0.04, 0.1, body) * (0.42 + 0.8 * body) * ramp(0, 0.22, up) * ramp(1, 0.85, up)
    return flame_of(heat)


def flash(x: float, y: float, frame: int) -> Pixel:
    """Uneven rays around a core."""
    radius = math.hypot(x, y)
    rays = 0.5 + 0.5 * noise(3.3 * x / radius + 8, 3.3 * y / radius + 8, 3 * frame)
    fine = 0.5 + 0.5 * noise(11 * x / radius, 11 * y / radius, 3 * frame + 1)
    reach = 0.22 + 0.85 * (0.7 * rays + 0.3 * fine) ** 2.2
    return glow((max(1 - radius / reach, 0) ** 2 + 0.4 * bell(radius, 0.2)) * ramp(1, 0.8, radius))


def plume(x: float, y: float, frame: int) -> Pixel:
    """A gun's jet of flame, seen from the side, with the muzzle at the bottom."""
    up = (y + 1) / 2
    width = 1.75 * up**0.65 * (1 - up) ** 0.9
    body = width - abs(x) + 0.5 * ramp(0, 0.4, up) * fractal(2.4 * x / (up + 0.25), 1.5 * y, 4 * frame) - 0.08 * up
    heat = ramp(-0.05, 0.22, body) * (0.85 - 0.5 * up + 0.55 * body)
    return flame_of(heat * ramp(1, 0.85, up) * ramp(0, 0.03, up) * ramp(1, 0.85, abs(x)))


def spark(x: float, y: float, _frame: int) -> Pixel:
    """A head at the top, and a tail that tapers."""
    along = ramp(1, 0.65, y) * ((y + 1) / 1.7) ** 1.3
    return glow(along * bell(x, 0.25 + 0.3 * along) * ramp(1, 0.7, abs(x)))


def star(x: float, y: float, _frame: int) -> Pixel:
    radius = math.hypot(x, y)
    arms = sum(bell(a, 0.025 + 0.09 * (1 - abs(b)) ** 3) * (1 - abs(b)) ** 1.5 for a, b in ((x, y), (y, x)))
    return glow((0.8 * arms + bell(radius, 0.13) + 0.06 * bell(radius, 0.42)) * ramp(1, 0.8, radius))


def ring(x: float, y: float, _frame: int) -> Pixel:
    """A sharp front, with streaks behind it."""
    radius = math.hypot(x, y)
    streaks = 0.6 + 0.6 * fractal(5 * x / radius, 5 * y / radius, 2 * radius, 3)
    return glow(ramp(0.98, 0.92, radius) * (0.7 * bell(radius - 0.91, 0.035) + 0.4 * streaks * ramp(0.5, 0.98, radius) ** 3))


def distance_to_stroke(point: complex, start: complex, end: complex) -> float:
    along = min(max(((point - start) / (end - start)).real, 0.0), 1.0)
    return abs(point - start - along * (end - start))


def runes(x: float, y: float, _frame: int) -> Pixel:
    """Circles, a star of seven points, and a band of made-up letters."""
    point, turns = complex(x, y), math.atan2(y, x) / math.tau % 1
    radius, letter = abs(point), int(turns * 21)
    corners = [0.66 * 1j ** (4 * i / 7) for i in range(7)]
    distances = [abs(radius - circle) for circle in (0.92, 0.7, 0.66, 0.26)]
    distances += [distance_to_stroke(point, corners[i], corners[i - 2]) for i in range(7)]
    within = complex((turns * 21 - letter - 0.5) * math.tau / 21 * radius, radius - 0.81)
    stem = -0.04 if lattice(letter, 0, 3) < 0.6 else 0.0
    distances.append(distance_to_stroke(within, stem - 0.065j, stem + 0.065j))
    for twig in (4, 5):
        start, end = (0.065j * (int(3 * lattice(letter, i, twig)) - 1) for i in (1, 2))
        distances.append(distance_to_stroke(within, stem + start, (0.045 if twig == 4 else -stem * 2 - 0.045) + end))
    nearest = min(distances)
    return glow((0.9 * ramp(0.012, 0.002, nearest) + 0.1 * bell(nearest, 0.035)) * ramp(1, 0.96, radius))


def slash(x: float, y: float, _frame: int) -> Pixel:
    """A sword's trail: newest at the left, with the blade's point at the top."""
    age = (x + 1) / 2
    streaks = ramp(-0.6, 0.7, fractal(0.5 * x, 9 * y, 2, 3))
    sheet = ramp(-1 + 1.5 * age, 1.1, y) ** 1.5 * (0.1 + 0.3 * streaks)
    return glow((sheet + 0.8 * bell(y - 0.86, 0.05)) * ramp(0.99, 0.9, y) * (1 - age) ** 1.2)


class Texture(NamedTuple):
    paint: Painter
    width: int  # of a frame
    height: int
    columns: int = 1
    rows: int = 1
    has_color: bool = False


TEXTURES = (
    Texture(fireball, 96, 96, 4, 4, has_color=True),
    Texture(smoke, 64, 64, 4, 4),
    Texture(flame, 64, 96, 4, 4, has_color=True),
    Texture(flash, 128, 128, 2, 2),
    Texture(plume, 64, 128, 4, 1, has_color=True),
    Texture(spark, 32, 32),
    Texture(star, 64, 64),
    Texture(ring, 128, 128),
    Texture(runes, 256, 256),
    Texture(slash, 64, 128),
)


def to_bytes(pixel: Pixel, has_color: bool) -> bytes:
    """sRGB with straight alpha. A clear pixel is all zeros, which packs well."""
    *lights, opacity = (min(max(value, 0.0), 1.0) for value in pixel)
    alpha = round(255 * opacity)
    levels = [12.92 * light if light < 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055 for light in lights]
    return bytes([round(255 * level) if alpha else 0 for level in levels[: 3 if has_color else 1]] + [alpha])


def paint_row(texture: Texture, row: int) -> bytes:
    """As PNG's first filter has it: each byte less the one a pixel to its left."""
    y = 1 - 2 * (row % texture.height + 0.5) / texture.height
    line = b"".join(
        to_bytes(texture.paint(2 * (x + 0.5) / texture.width - 1, y, row // texture.height * texture.columns + column), texture.has_color)
        for column in range(texture.columns)
        for x in range(texture.width)
    )
    return b"\1" + bytes((own - left) & 255 for own, left in zip(line, bytes(4 if texture.has_color else 2) + line))


def write_png(texture: Texture, path: Path) -> None:
    width, height = texture.width * texture.columns, texture.height * texture.rows
    header = struct.pack(">IIBBBBB", width, height, 8, 6 if texture.has_color else 4, 0, 0, 0)
    rows = zlib.compress(b"".join(paint_row(texture, row) for row in range(height)), 9)
    chunks = (b"IHDR" + header, b"IDAT" + rows, b"IEND")
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    )


def main(names: list[str]) -> None:
    for texture in TEXTURES:
        if not names or texture.paint.__name__ in names:
            write_png(texture, Path(__file__).parent / "effects" / f"{texture.paint.__name__}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
