#!/usr/bin/python3 -B
"""Breaks every model under a folder, and judges the pieces from the exported frames.

Each model is scaled to one size and thrown at the floor. One that is refused as a flat sheet is
then given a thickness, and one that stays whole is given a count of pieces, as a user would do.
Its verdict, which is followed by those additions, is one of:
  broken    closed pieces, with the size and the volume of the model
  whole     of the right size, but nothing broke off
  refused   a message that blames the file or asks for an option, and gives a remedy
  wrong     the bake succeeded, but a piece is open, or the size or the volume is off
  failed    anything else, or no end within the limit
The exit status is 1 if any is wrong or failed.
"""
import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
import check_bake  # noqa: E402
from harness import BAD_INPUT, CRAZE, USAGE  # noqa: E402

ENDINGS = ("obj ply stl off gltf glb fbx 3mf dae amf 3ds blend x lwo ac ase dxf ms3d md2 x3d ifc "
           "b3d smd cob").split()
SIZE = 0.3
# A sheet becomes a shell, which is a little larger.
SIZE_TOLERANCE = 0.05
VOLUME_TOLERANCE = 0.005
THICKNESS = ("--thickness", "0.01")
PIECES = ("--set", "pieces=6")
VERDICTS = ("broken", "whole", "refused", "wrong", "failed")


def volume(mesh, shells):
    return sum(check_bake.volume(mesh, shell) for shell in shells)


def is_manifold(mesh):
    edges = Counter(frozenset((tri[k - 1], tri[k])) for tri in mesh.tris for k in range(3))
    return set(edges.values()) == {2}


def judge(folder):
    frames = check_bake.frame_files(folder)
    first, last = (check_bake.read_obj(frames[k]) for k in (0, -1))
    longest = max(max(axis) - min(axis) for axis in zip(*first.used_points()))
    if not abs(longest / SIZE - 1) < SIZE_TOLERANCE:
        return "wrong", f"its longest side is {longest:.4g} m"
    if not any(last.is_crack):
        return "whole", ""
    before, after = check_bake.shells(first), check_bake.shells(last)
    if opened := sum(not check_bake.is_closed(last, shell) for shell in after):
        return "wrong", f"{opened} of {len(after)} pieces are open"
    # A model that is open, or has several shells or inner walls, has no volume but craze's.
    fragments = json.loads((folder / "manifest.json").read_text())["fragments"]
    whole = sum(each["volume"] for each in fragments if each["parent"] is None)
    if len(before) == 1 and check_bake.is_closed(first, before[0]) and is_manifold(first):
        whole = volume(first, before)
    if not abs(volume(last, after) - whole) < VOLUME_TOLERANCE * whole:
        return "wrong", f"its volume went from {whole:.4g} to {volume(last, after):.4g}"
    return "broken", ""


def bake(options, model, flags):
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (options.seconds, options.seconds + 1))

    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [CRAZE, "bake", model, "-o", folder, "--size", str(SIZE), "--tets", str(options.tets),
             "--drop", "0.05", "--set", "velocity=0 -8 0", "--set", "frames=2", "--threads", "1",
             "--quiet", *flags], capture_output=True, errors="replace", preexec_fn=limit)
        message = done.stderr.strip().rpartition("\n")[2].replace(str(model), "MODEL")
        if done.returncode in (BAD_INPUT, USAGE) and "; " in message and "crashed" not in message:
            return "refused", message
        if done.returncode:
            return "failed", f"status {done.returncode}: {message}"
        verdict, detail = judge(Path(folder))
        return verdict, message if verdict == "whole" else detail


def try_model(options, model):
    flags = ()
    verdict, detail = bake(options, model, flags)
    if verdict == "refused" and THICKNESS[0] in detail:
        flags += THICKNESS
        verdict, detail = bake(options, model, flags)
    if verdict == "whole":
        verdict, detail = bake(options, model, flags + PIECES)
        advised = re.search(r"'pieces = (\d+)'", detail)  # for a model of many parts
        flags += ("--set", f"pieces={advised[1]}") if advised else PIECES
        if advised:
            verdict, detail = bake(options, model, flags)
    return verdict, " ".join([*flags, detail]).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tets", type=int, default=1500)
    parser.add_argument("--seconds", type=int, default=120, help="of CPU time, for each model")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    models = sorted(path for path in options.folder.rglob("*")
                    if path.name.lower().removesuffix(".gz").rpartition(".")[2] in ENDINGS
                    and path.is_file())
    counts = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(try_model, options), models)
        for model, (verdict, detail) in zip(models, results):
            print(verdict, model.relative_to(options.folder), detail, sep="\t", flush=True)
            counts[verdict] += 1
    print(f"{len(models)} models:", ", ".join(f"{counts[name]} {name}" for name in VERDICTS))
    return 1 if counts["wrong"] or counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
