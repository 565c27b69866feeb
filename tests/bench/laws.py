#!/usr/bin/python3
"""Measure the statistics of breaks, for the tables under "Laws of breakage" in docs/validation.md.

    tests/bench/laws.py [--build DIR] [sizes] [rod] [strength] [convergence]

Needs numpy. Every figure pools seeds 1 to 3.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
SEEDS = (1, 2, 3)
IN_SPACE = "[scene]\nfloor = none\ngravity = 0 0 0\n"
VASE = f"model = {ROOT}/assets/vase.obj\nmaterial = ceramic\nrotation = 0 0 25\n"
FIGURE = f"model = {ROOT}/assets/statue.obj\nsize = 0.3\nmaterial = stone\nrotation = 0 0 70\n"
PLATE = (IN_SPACE + "frames = 2\n[body it]\nshape = box\ndimensions = 0.2 0.2 0.006\n"
         "material = glass\n[body ball]\nshape = sphere\ndimensions = 0.03 0.03 0.03\n"
         "material = steel\nsolver = rigid\nposition = 0 0 0.03\nvelocity = 0 0 -20\n")
BALL = "shape = sphere\ndimensions = 0.1 0.1 0.1\nmaterial = plaster\n"


def landing(body: str, speed: float) -> str:
    return f"[scene]\nframes = 2\n[body it]\n{body}drop = 0.0001\nvelocity = 0 {-speed} 0\n"


def held(name: str, x: float, size: float, how: str) -> str:
    return (f"[region {name}]\nposition = {x} 0 0\ndimensions = {size} {size} {size}\n{how}\n")


class Baker:
    def __init__(self, craze: Path, folder: Path) -> None:
        self.craze, self.folder = craze, folder

    def each_seed(self, scene: str) -> Iterator[None]:
        for seed in SEEDS:
            (self.folder / "shot.ini").write_text(scene)
            subprocess.run([str(self.craze), "bake", "shot.ini", "-o", "bake", "--format", "ply",
                            "--set", f"seed={seed}", "--quiet"], cwd=self.folder, check=True,
                           capture_output=True)
            yield

    def report(self) -> Any:
        return json.loads((self.folder / "bake/report.json").read_text())

    def volumes(self) -> NDArray[Any]:
        """Of the first body's fragments and chips on the last frame, as shares, largest first."""
        header, _, data = max(self.folder.glob("bake/ply/*.ply")).read_bytes().partition(
            b"end_header\n")
        count = int(header.split(b"element vertex ")[1].split()[0])
        rows = np.frombuffer(data, "<f4", 18 * count).reshape(count, 18)
        faces = np.frombuffer(data, [("size", "u1"), ("corners", "<i4", 3)],
                              offset=rows.nbytes)["corners"]
        faces = faces[rows.view("<i4")[faces[:, 0], 17] < 2]  # its two materials
        _, firsts, pieces = np.unique(rows.view("<i4")[faces[:, 0], 12], return_index=True,
                                      return_inverse=True)
        corners = rows[faces, 14:17].astype(float)
        volumes = np.bincount(pieces, np.linalg.det(corners - corners[firsts[pieces], :1]))
        return np.sort(volumes / volumes.sum())[::-1]


def exponent(volumes: NDArray[Any]) -> float:
    """The likeliest of a power law between the third largest piece and the tenth smallest."""
    logs = np.log(volumes[2:-9] / volumes[-10])
    slopes = np.linspace(0.005, 2, 400)
    likelihood = np.log(slopes / (1 - np.exp(-slopes * logs.max()))) - slopes * logs.mean()
    return 1 + float(slopes[likelihood.argmax()])


def sizes(baker: Baker) -> None:
    for name, scene in (("vase", landing(VASE, 4.85)), ("plate", PLATE),
                        ("ball", landing(BALL, 15))):
        runs = [baker.volumes() for _ in baker.each_seed(scene)]
        print(f"| {name} | {np.mean([len(run) for run in runs]):.0f} "
              f"| {np.mean([np.log10(run[0] / run[-1]) for run in runs]):.1f} "
              f"| {np.mean([exponent(run) for run in runs]):.2f} |")


def rod(baker: Baker) -> None:
    scene = (IN_SPACE + "frames = 24\n[body it]\nshape = cylinder\ndimensions = 0.004 0.24 0.004\n"
             "rotation = 0 0 90\nmaterial = glass\ntets = 4000\ndebris = 0\n" +
             held("left", -0.12, 0.02, "pin = yes") +
             held("right", 0.12, 0.02, "spin = 0 0 8\naxes = x"))
    print("pieces of a bent rod:", [len(baker.volumes()) for _ in baker.each_seed(scene)])


def strength(baker: Baker) -> None:
    sides = np.array([0.005, 0.02, 0.08])
    stresses = []
    for side in sides:
        scene = (IN_SPACE + f"frames = 24\n[body it]\nshape = box\nmaterial = glass\ntets = 3000\n"
                 f"dimensions = {6 * side} {side} {side}\n" +
                 held("clamp", -3 * side, 1.5 * side, "pin = yes") +
                 held("pull", 3 * side, 1.5 * side, f"velocity = {0.0075 * side} 0 0"))
        stresses.append(np.mean([baker.report()["regions"][1]["peak_force"] / side ** 2
                                 for _ in baker.each_seed(scene)]))
        print(f"| {1000 * side:g} mm | {stresses[-1] / 1e6:.1f} MPa |")
    print(f"strength goes as volume^{np.polyfit(3 * np.log(sides), np.log(stresses), 1)[0]:.3f}")


def convergence(baker: Baker) -> None:
    for name, body in (("vase", VASE), ("statue", FIGURE.replace("stone", "ceramic")),
                       ("stone statue", FIGURE)):
        counts = [np.mean([(baker.volumes() > 1e-3).sum() for _ in
                           baker.each_seed(landing(f"{body}tets = {tets}\n", 4.85))])
                  for tets in (10000, 80000)]
        print(f"| {name} | {counts[0]:.0f} | {counts[1]:.0f} |")


LAWS: dict[str, Callable[[Baker], None]] = {
    law.__name__: law for law in (sizes, rod, strength, convergence)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_args()
    if set(arguments.names) - set(LAWS):
        parser.error(f"choose from {', '.join(LAWS)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names or LAWS:
            LAWS[name](Baker(arguments.build.resolve() / "craze", Path(folder)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
