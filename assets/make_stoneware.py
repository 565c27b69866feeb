#!/usr/bin/python3
"""Writes stoneware.obj.gz, its MTL file and its maps: the vase, with a glaze that has run.

Needs numpy and Pillow. The rows of a map run along the profile, up the outside and down the inside.
"""
import gzip
import itertools
from pathlib import Path
from typing import Any

import numpy
from make_vase import CURVES, HEIGHT, WALL, obj_lines, profile
from PIL import Image

FOLDER = Path(__file__).parent
PIXELS = 1024
GIRTH = 0.5  # metres around the belly
COBALT, TEAL, MILK = (0.004, 0.014, 0.06), (0.012, 0.085, 0.13), (0.26, 0.36, 0.39)
RUST, CLAY, LINER = (0.07, 0.025, 0.008), (0.62, 0.52, 0.38), (0.62, 0.62, 0.52)
MATERIAL = """newmtl glaze
Kd 1 1 1
Ni 1.6
Pr 0.06
map_Kd stoneware.jpg
norm stoneware-normal.jpg
"""

rings = profile(CURVES, WALL, HEIGHT)
lengths = numpy.cumsum([0] + [abs(q.point - p.point) for p, q in itertools.pairwise(rings)])
along = numpy.linspace(lengths[-1], 0, PIXELS)[:, None]
height = numpy.interp(along, lengths, [ring.point.imag for ring in rings])
past_lip = along - lengths[numpy.argmax([ring.point.imag for ring in rings])]
random = numpy.random.default_rng(3)


def noise(around: float, down: float) -> Any:
    """It has a deviation of 1, and is smooth over these lengths."""
    waves = numpy.hypot(numpy.fft.fftfreq(PIXELS, lengths[-1] / PIXELS)[:, None] * down,
                        numpy.fft.rfftfreq(PIXELS, GIRTH / PIXELS) * around)
    field = numpy.fft.irfft2(numpy.fft.rfft2(random.standard_normal((PIXELS, PIXELS)))
                             * numpy.exp(-4 * waves ** 2))
    return field / field.std()


def mix(under: Any, over: Any, share: Any) -> Any:
    return under + numpy.clip(share, 0, 1)[..., None] * numpy.subtract(over, under)


def save(name: str, values: Any) -> None:
    Image.fromarray((255 * values).round().astype(numpy.uint8)).save(FOLDER / name, quality=92)


ridges = noise(0.6, 0.007)  # from the potter's fingers
fur = 0.7 * noise(0.0012, 0.012) + 0.5 * noise(0.004, 0.04) + 0.4 * noise(0.001, 0.002)
runs = height + 0.017 * noise(0.012, 0.15) + 0.008 * noise(0.06, 0.06) + 0.008 * fur
color = mix(COBALT, TEAL, (runs - 0.07) / 0.09 + 0.1 * ridges)
color = mix(color, MILK, numpy.clip((runs - 0.15) / 0.08, 0, 1) ** 2 * (0.75 + 0.2 * fur))
color = mix(color, LINER, (past_lip - 0.02 + 0.004 * fur) / 0.02)
color = color * numpy.exp(0.07 * fur + 0.06 * ridges)[..., None]
color = mix(color, RUST, 1.5 - abs(past_lip) / 0.007 + 0.25 * fur)
color = mix(color, RUST, 2 * (noise(0.0014, 0.0016) - 2.6))
foot = (0.011 + 0.0015 * noise(0.02, 0.1) - height) * (past_lip < 0) - (past_lip > 0)
color = mix(mix(color, RUST, 1 + foot / 0.005), CLAY, foot / 0.0005)
save("stoneware.jpg", color.clip(0, 1) ** (1 / 2.2))

relief = 6e-5 * ridges + 5e-5 * noise(0.014, 0.02) + 4e-6 * noise(0.003, 0.003)
down, around = numpy.gradient(relief, lengths[-1] / PIXELS, GIRTH / PIXELS)
save("stoneware-normal.jpg", 0.5 + numpy.dstack([-around, down, numpy.ones_like(down)]) / 2)

(FOLDER / "stoneware.mtl").write_text(MATERIAL)
title, *lines = obj_lines("stoneware", rings)
text = "\n".join([title, "mtllib stoneware.mtl", "usemtl glaze", *lines, ""])
(FOLDER / "stoneware.obj.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
