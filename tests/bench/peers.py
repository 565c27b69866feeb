#!/usr/bin/env python3
"""Measure craze beside other programs and release 1, and print the table of docs/speed.md.

Needs a build with the tests and with Jolt, and Debian's calculix-ccx, blender and linux-perf:

    micromamba create -y -p build/peers -c conda-forge mujoco jolt-physics
    cmake -B build -DJolt_ROOT=build/peers && cmake --build build
    tests/bench/peers.py --release-1 ITS_BUILD [PART]...

A part is skipped if it lacks a program. Rows on the clock need a quiet machine.
"""
import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from operator import attrgetter, itemgetter
from pathlib import Path

import block_peers
from long_shots import long_shot
from timing import ROOT, run

VASE = ROOT / "assets/vase.obj"
STATUE = ROOT / "assets/statue.obj"
VASE_SCENE = ROOT / "examples/vase.ini"
LANDING = """[scene]
fps = 1000
frames = 2
[body it]
model = {model}
size = 0.3
rotation = 0 0 25
drop = 0.0001
velocity = 0 -4.85 0
tets = {tets}
"""
BALL = """[scene]
frames = 24
[body ball]
shape = sphere
dimensions = 0.2 0.2 0.2
material = rubber
drop = 0.5
"""
# Its blasts have gone off by then, and all its blocks are falling.
BUILDING = ROOT / "examples/demolition.ini", "--set=frames=72", "--format=none"


def row(measure, ours, theirs, ratio):
    print(f"| {measure} | {ours} | {theirs} | {ratio} |", flush=True)


def json_of(command, folder):
    return json.loads(run(command, folder).output.splitlines()[-1])


def bake(build, folder, threads, scene, *flags, under=()):
    """The run, and its report."""
    shutil.rmtree(folder / "bake", ignore_errors=True)
    result = run([*under, build / "craze", "bake", scene, "-o", "bake", "--threads", threads,
                  *flags], folder)
    return result, json.loads((folder / "bake/report.json").read_text())


def wall_time(baked):
    return baked[0].wall


def cpu_time(baked):
    return baked[0].cpu


def described(baked):
    body = baked[1]["bodies"][0]
    return f"{cpu_time(baked):.1f} s ({body['tets']:,} tets, {body['fragments']} pieces)"


def pre_cut(pieces, folder):
    """Blender's CPU seconds, and the pieces that it made."""
    output = run(["blender", "-b", "-t", 1, "--factory-startup", "--python-exit-code", 1, "-P",
                  ROOT / "tests/bench/cell_fracture.py", "--", VASE, pieces, 48, 1.2, folder],
                 folder).output
    result = json.loads(output.split("RESULT ")[1].splitlines()[0])
    return sum(result["seconds"].values()), result["pieces"]


def in_turns(turns, key, *measures):
    """Each measure's median result. They take turns, since a shared machine's speed drifts."""
    results = zip(*([measure() for measure in measures] for _ in range(turns)))
    return [sorted(own, key=key)[turns // 2] for own in results]


def part_block(options, folder):
    ours, mujoco = in_turns(
        7, itemgetter("seconds"), partial(json_of, [options.build / "bench_block"], folder),
        partial(json_of, [options.mujoco, "-B", block_peers.__file__], folder))
    peers = {"CalculiX": block_peers.run_calculix(folder), "MuJoCo flex": mujoco}

    def cost(result):
        return 1e9 * result["seconds"] / result["steps"] / ours["tets"]

    def whole(result):
        return (f"{result['seconds'] / block_peers.DURATION:,.1f} s "
                f"({result['steps']} steps, {result['corner_mm']:.3f} mm)")

    for name, peer in peers.items():
        row("block, a tet and step", f"{cost(ours):.1f} ns", f"{name} {cost(peer):,.0f} ns",
            f"{cost(peer) / cost(ours):.0f} times faster")
    for name, peer in peers.items():
        row("block, CPU a simulated second", whole(ours), f"{name} {whole(peer)}",
            f"{peer['seconds'] / ours['seconds']:,.0f} times faster")
    limits = json_of([options.build / "bench_limits"], folder)
    for name, key in ("arithmetic alone", "arithmetic_ns"), ("memory alone", "memory_ns"):
        row(f"block, against its {name}", f"{cost(ours):.1f} ns", f"{limits[key]:.1f} ns",
            f"{limits[key] / cost(ours):.0%} of the limit")


def step_cost(build, folder, model, tets):
    """CPU nanoseconds for a tet and step of a landing, with its cracks and contacts."""
    (folder / "landing.ini").write_text(LANDING.format(model=model, tets=tets))
    result, report = bake(build, folder, 1, "landing.ini", "--format=none")
    seconds = report["seconds"]["fracture"] * result.cpu / result.wall
    return 1e9 * seconds / report["bodies"][0]["tet_steps"]


def part_window(options, folder):
    for name, model, tets in ("wall", VASE, 8000), ("solid", STATUE, 15000):
        small, large = in_turns(3, float, *(partial(step_cost, options.build, folder, model, count)
                                            for count in (tets, 10 * tets)))
        row(f"a {name} of {10 * tets:,} tets in a fracture event, a tet and step",
            f"{large:.1f} ns", f"of {tets:,}, {small:.1f} ns",
            f"{large / small:.2f} times the cost")


def part_widths(options, folder):
    wide, narrow = (result["seconds"] for result in in_turns(5, itemgetter("seconds"), *(
        partial(json_of, [options.build / "bench_block", *words], folder)
        for words in ([], ["portable"]))))
    row("block without AVX2", f"{1e3 * narrow:.0f} ms", f"with it {1e3 * wide:.0f} ms",
        f"{narrow / wide:.2f} times the cost")


def part_vase(options, folder):
    turns = [(bake(options.build, folder, 1, VASE_SCENE), pre_cut(100, folder)) for _ in range(5)]
    ours = sorted((turn[0] for turn in turns), key=cpu_time)[2]
    seconds, pieces = sorted(turn[1] for turn in turns)[2]
    row("vase, CPU on one thread each", described(ours),
        f"Cell Fracture {seconds:.1f} s ({pieces} pieces)",
        f"{cpu_time(ours) / seconds:.2f} of the CPU")


def part_debris(options, folder):
    """Means of three seeds, since another `debris` gives other later breaks."""
    names = "cache", "obj", "ply", "vase.glb", "vase.usda"
    totals = [dict.fromkeys(("CPU seconds", *names), 0.0) for _ in range(2)]
    for seed in (1, 2, 3):
        shots = [VASE_SCENE, f"--set=scene.seed={seed}"]
        for amount, total in enumerate(totals):
            total["CPU seconds"] += min(
                cpu_time(bake(options.build, folder, 1, *shots, f"--set=debris={amount}"))
                for _ in range(3)) / 3
            run([options.build / "craze", "export", "bake", "--format=ply,glb,usda"], folder)
            for name in names:
                place = folder / "bake" / name
                files = place.iterdir() if place.is_dir() else [place]
                total[name] += sum(file.stat().st_size for file in files) / 3e6
    for name, without in totals[0].items():
        row(f"vase with debris, {name}", f"{totals[1][name]:.2f}", f"without {without:.2f}",
            f"{totals[1][name] / without:.2f} times")


def part_threads(options, folder):
    for name, shot, turns in ("vase", [VASE_SCENE], 7), ("building", BUILDING, 1):
        one, two = map(wall_time, in_turns(turns, wall_time, *(
            partial(bake, options.build, folder, threads, *shot) for threads in (1, 2))))
        row(f"{name} on two threads, on the clock", f"{two:.2f} s", f"one thread {one:.2f} s",
            f"{one / two:.2f} times faster")


def part_serial(options, folder):
    """Work is serial unless it is in a shared loop or beside an errand. Waiting is not work."""
    for name, shot, rate in ("vase", [VASE_SCENE], 400), ("building", BUILDING, 30):
        bake(options.build, folder, 2, *shot,
             under=f"perf record -q -o samples --freq {rate} --call-graph dwarf,60000".split())
        script = subprocess.run("perf script -i samples --fields time,ip,sym --no-inline".split(),
                                cwd=folder, capture_output=True, text=True, check=True).stdout
        stacks = [stack for stack in script.strip().split("\n\n") if " wait_until" not in stack]
        ticks = [round(rate * float(stack.split(":")[0])) for stack in stacks]
        helped = {tick for tick, stack in zip(ticks, stacks) if re.search(r" help\b", stack)}
        serial = sum(tick not in helped and not re.search(r" (help|run_taken_block)\b", stack)
                     for tick, stack in zip(ticks, stacks))
        row(f"{name}, serial work", f"{serial / rate:.2f} s", f"all {len(stacks) / rate:.2f} s",
            f"{serial / len(stacks):.0%}")


def shard_seconds(build, folder):
    words = run([build / "bench_rigid", 500], folder).output.splitlines()[-1].split()
    return float(words[2]) + float(words[3])


def part_release(options, folder):
    (folder / "ball.ini").write_text(BALL)
    builds = options.build, options.release_1
    shots = [("vase at 80,000 tets", [VASE_SCENE, "--tets=80000"], 1),
             ("rubber ball at default tets", ["ball.ini"], 1),
             *((scene.name, [scene.resolve()], 3) for scene in options.scene)]
    for name, shot, turns in shots:
        now, then = in_turns(turns, cpu_time,
                             *(partial(bake, build, folder, 1, *shot) for build in builds))
        row(name, described(now), f"release 1 {described(then)}",
            f"{cpu_time(then) / cpu_time(now):.2f} times faster")
    if (options.release_1 / "bench_rigid").exists():
        ours, old = (shard_seconds(build, folder) for build in builds)
        row("500 shards", f"{ours:.1f} s", f"release 1 {old:.1f} s",
            f"{old / ours:.2f} times faster")


def part_heap(options, folder):
    for kind, count in ("shards", 500), ("rubble", 500), ("rubble", 5000):
        command = [options.build / "bench_heap", kind, count]
        output = run([*command, "jolt"], folder).output
        if "{" not in output:
            print(f"heap is skipped: {output.strip()}", file=sys.stderr)
            return
        ours = json_of(command, folder)
        for peer in map(json.loads, re.findall(r"^{.*", output, re.MULTILINE)):
            row(f"{count:,} pieces of {kind}",
                f"{ours['cpu']:.1f} s ({ours['overlap']:.2%} overlap)",
                f"Jolt at {peer['rate']} Hz {peer['cpu']:.1f} s ({peer['overlap']:.2%})",
                f"{ours['cpu'] / peer['cpu']:.1f} times the CPU")


def part_million(options, folder):
    baked = bake(options.build, folder, 2, VASE_SCENE, "--tets=1000000")
    row("vase in a million tets, two threads", described(baked), "",
        f"{baked[0].wall / 60:.1f} min on the clock, {baked[0].megabytes:,.0f} MB")


def part_draft(options, folder):
    def first_picture():
        baked, _ = bake(options.build, folder, 2, VASE_SCENE, "--draft", "--format=none",
                        "--set=frames=14")
        drawn = run([options.build / "craze", "preview", "bake", "--frames=14", "-o",
                     "bake/pictures", "--threads=2"], folder)
        return baked._replace(cpu=baked.cpu + drawn.cpu, wall=baked.wall + drawn.wall)

    [both] = in_turns(5, attrgetter("wall"), first_picture)
    row("a draft of the vase and a picture of its break, two threads", f"{both.cpu:.2f} s of CPU",
        "", f"{both.wall:.2f} s on the clock")


def part_estimate(options, folder):
    shares, silence = [], 0
    for seed in range(100, 121):
        (folder / "long.ini").write_text(long_shot(seed))
        result, _ = bake(options.build, folder, 1, "long.ini")
        silence = max(silence, result.silence)
        told = [float(number) * {"s": 1, "m": 60}[unit] / result.cpu for number, unit
                in re.findall(r"estimate: roughly ([\d.]+) (\w)", result.output)]
        if result.cpu > 10:
            shares.append(told or [0])
    for name, index in ("first", 0), ("last", -1):
        own = [told[index] for told in shares]
        row(f"{name} estimate over CPU time, random shots over 10 s",
            f"{min(own):.2f} to {max(own):.2f}", f"no progress for {silence:.1f} s at most",
            f"{sum(0.5 <= share <= 2 for share in own)} of {len(own)} within a factor of two")


PARTS = {"block": part_block, "widths": part_widths, "window": part_window, "vase": part_vase,
         "threads": part_threads, "serial": part_serial, "release": part_release, "heap": part_heap,
         "draft": part_draft, "estimate": part_estimate, "million": part_million,
         "debris": part_debris}


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--mujoco", type=Path, default=ROOT / "build/peers/bin/python")
    parser.add_argument("--release-1", type=Path, default=ROOT / "build/release-1",
                        help="its build folder")
    parser.add_argument("--scene", type=Path, action="append", default=[],
                        help="one more to hold against release 1")
    options = parser.parse_args()
    options.build, options.mujoco = options.build.resolve(), options.mujoco.absolute()
    options.release_1 = options.release_1.resolve()
    parts = options.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    needs = {"block": ["ccx", options.mujoco], "vase": ["blender"], "serial": ["perf"],
             "release": [options.release_1 / "craze"]}
    row("measure", "craze", "beside it", "ratio")
    row(*["---"] * 4)
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            if missing := [name for name in needs.get(part, []) if not shutil.which(name)]:
                print(f"{part} is skipped, since {missing[0]} is missing", file=sys.stderr)
            else:
                PARTS[part](options, Path(folder))


if __name__ == "__main__":
    main()
