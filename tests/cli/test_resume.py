"""However a bake is stopped, --resume ends with the files of an unbroken run."""
import itertools
import json
import os
import random
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

from harness import (BAD_INPUT, CRAZE, DONE, FALLING_BOX, IO, SANITIZED, TIMEOUT, USAGE, CrazeTest,
                     box_obj, contents)

# Each stage takes a good share of the time: meshing, two windows, debris, cloth and the export.
SHOT = """[scene]
frames = 24
[body tile]
shape = box
dimensions = 0.2 0.02 0.15
tets = 500
material = ceramic
rotation = 20 0 30
drop = 0.6
pieces = 6
[body late]
shape = box
dimensions = 0.1 0.1 0.02
position = 0.5 0.05 0
tets = 200
material = glass
break_frame = 16
pieces = 3
[body napkin]
shape = sheet
dimensions = 0.2 0 0.2
solver = cloth
cells = 36
position = 0.5 0.2 0
"""
MOMENTS = 6 if SANITIZED else 20
# Only GCC keeps the padding of structs, which varies from run to run, out of a checkpoint.
CHECKPOINTS_REPEAT = b"clang version" not in CRAZE.read_bytes()


def results(folder):
    """All that a bake is, with the names of its folders and without its timings."""
    files = contents(folder)
    files.update({f"{path.relative_to(folder)}/": b"" for path in folder.rglob("*")
                  if path.is_dir()})
    report = json.loads(files["report.json"])
    del report["seconds"]
    files["report.json"] = report
    return {name: data for name, data in files.items()
            if CHECKPOINTS_REPEAT or not name.startswith("checkpoint/")}


def is_whole_container(data):
    at, tag = 16, b""
    while tag != b"END " and at + 16 <= len(data):
        tag, size = struct.unpack_from("<4sQ", data, at)
        end = at + 12 + size
        if data[end:end + 4] != struct.pack("<I", zlib.crc32(data[at:end])):
            return False
        at = end + 4
    return tag == b"END " and at == len(data)


class Resuming(CrazeTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"

    def bake(self, *flags, folder="out", **options):
        return self.craze("bake", "shot.ini", "-o", folder, *flags, **options)

    def unbroken(self, *flags, folder="unbroken"):
        self.bake(*flags, folder=folder)
        return results(self.folder / folder)

    def assert_result(self, expected):
        found = results(self.out)
        self.assertEqual([name for name in {*found, *expected}
                          if found.get(name) != expected.get(name)], [])

    def assert_whole(self, *bakes):
        """Each file is one of a finished bake's, or complete by its own format. A checkpoint is
        checked by the resume that follows."""
        finished = {data for bake in bakes for data in bake.values() if isinstance(data, bytes)}
        for name, data in contents(self.out).items():
            if data in finished or name.endswith(".czk") or data.startswith(b"CRAZE checkpoint"):
                continue
            if data.startswith(b"{"):
                json.loads(data)
            else:
                self.assertTrue(is_whole_container(data), name)

    def refused(self, words, *flags):
        before = contents(self.out)
        self.refuses(BAD_INPUT, words + ["without --resume"], "bake", "shot.ini", "-o", "out",
                     "--resume", *flags)
        self.assertEqual(contents(self.out), before)


class Signals(Resuming):
    def test_a_kill_at_any_moment(self):
        self.write("shot.ini", SHOT)
        started = time.monotonic()
        expected = self.unbroken()
        duration = time.monotonic() - started
        dice = random.Random(1)
        signals = itertools.cycle([signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGTERM])
        kills = 0
        while kills < MOMENTS:
            # A resumed run is killed too, until one gets to the end.
            process = self.start("bake", "shot.ini", "-o", "out", "--quiet", "--resume")
            try:
                process.wait(dice.uniform(0, duration))
            except subprocess.TimeoutExpired:
                process.send_signal(next(signals))
            status = process.wait(TIMEOUT)
            self.assertLessEqual(status, DONE, process.stderr.read())
            kills += status != DONE
            self.assert_whole(expected)
            if status == DONE or dice.random() < 0.5 or kills == MOMENTS:
                self.bake("--resume", "--threads", dice.choice([1, 2, 3]))
                self.assert_result(expected)
                shutil.rmtree(self.out)


@unittest.skipUnless(shutil.which("cc"), "there is no C compiler for faults.c")
class Faults(Resuming):
    @classmethod
    def setUpClass(cls):
        cls.library = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "faults.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", cls.library,
                        Path(__file__).with_name("faults.c"), "-ldl"], check=True)

    def faulty(self, **faults):
        return {**os.environ, **{name: str(value) for name, value in faults.items()},
                "LD_PRELOAD": str(self.library),
                "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}

    def kills(self, older, *flags, **faults):
        """Yields after the bake over a copy of `older` was killed before each change in turn."""
        for moment in itertools.count(1, 7 if SANITIZED else 1):
            shutil.rmtree(self.out, ignore_errors=True)
            shutil.copytree(self.folder / older, self.out)
            status = subprocess.run([CRAZE, "bake", "shot.ini", "-o", "out", "--quiet", *flags],
                                    cwd=self.folder, env=self.faulty(KILL_AT=moment, **faults),
                                    timeout=TIMEOUT).returncode
            if status == DONE:
                self.assertGreater(moment, 40)
                return
            self.assertEqual(status, -signal.SIGKILL)
            yield moment

    def stop_after_a_checkpoint(self):
        self.write("shot.ini", FALLING_BOX)
        self.bake("--set", "frames=200", status=IO, env=self.faulty(DISK_BYTES=60_000))

    def test_a_full_disk_at_any_moment(self):
        self.write("shot.ini", SHOT)
        expected = self.unbroken()
        total = sum(map(len, contents(self.folder / "unbroken").values()))
        dice = random.Random(2)
        resumed = 0
        for _ in range(MOMENTS):
            full = self.faulty(DISK_BYTES=int(total * dice.random() ** 2))
            self.assertIn("No space left", self.bake(status=IO, env=full).stderr)
            self.assert_whole(expected)
            resumed += "resuming after frame" in self.bake("--resume").stderr
            self.assert_result(expected)
            shutil.rmtree(self.out)
        self.assertGreater(resumed, MOMENTS / 2)

    def test_a_lost_checkpoint_is_told_of_even_when_quiet(self):
        self.write("shot.ini", FALLING_BOX)
        told = [self.bake("--quiet", status=IO, env=self.faulty(DISK_BYTES=size)).stderr
                for size in range(1000, 9000, 1000)]
        self.assertTrue(any("goes on without this checkpoint" in text for text in told), told)

    def test_a_kill_at_each_step_of_replacing_another_bake(self):
        self.write("shot.ini", FALLING_BOX)
        flags = ("--set", "frames=2")
        older = self.unbroken("--set", "drop=2", "--format", "ply", folder="older")
        expected = self.unbroken(*flags)
        for moment in self.kills("older", *flags):
            self.assert_whole(older, expected)
            begun = [*self.out.glob("partial/*.begun"), *self.out.glob("partial/*/state.czk")]
            if begun or self.info("out")["frames"] == 2:
                self.bake("--resume", *flags)
                self.assert_result(expected)
            else:  # it had not begun
                self.assertLess(moment, 8)

    def test_a_kill_at_each_step_of_lengthening(self):
        self.write("shot.ini", FALLING_BOX)
        older = self.unbroken("--set", "frames=2", folder="older")
        expected = self.unbroken()
        for _ in self.kills("older", "--resume"):
            self.assert_whole(older, expected)
            self.assertIn(self.info("out")["frames"], [2, 4])
            for name in ["obj/shot_0001.obj", "obj/shot_0002.obj", "obj/shot.mtl"]:
                self.assertEqual((self.out / name).read_bytes(), older[name])
            self.bake("--resume")
            self.assert_result(expected)

    def test_the_same_where_files_are_copied(self):
        self.write("shot.ini", FALLING_BOX.replace("frames = 4", "frames = 2"))
        self.unbroken("--set", "frames=1", "--format", "none", folder="older")
        expected = self.unbroken("--format", "none")
        for _ in self.kills("older", "--resume", "--format", "none", NO_LINKS=1):
            self.bake("--resume", "--format", "none", env=self.faulty(NO_LINKS=1))
            self.assert_result(expected)

    def test_a_stopped_bake_is_refused_for_another_scene_and_replaced_with_a_word(self):
        self.stop_after_a_checkpoint()
        self.refused(["out/partial", "[scene] seed was 1 and is now 2"], "--set", "seed=2")
        notice = self.bake("--set", "seed=2").stderr
        self.assertIn("seed was 1 and is now 2; starting again", notice)
        self.assert_result(self.unbroken("--set", "seed=2"))

    def test_a_forgotten_resume_loses_nothing(self):
        self.stop_after_a_checkpoint()
        self.assertIn("resuming after frame", self.bake("--set", "frames=200").stderr)
        self.assert_result(self.unbroken("--set", "frames=200"))

    def test_a_stopped_bake_may_end_sooner_than_was_asked(self):
        self.stop_after_a_checkpoint()
        self.assertIn("resuming after frame", self.bake("--set", "frames=150", "--resume").stderr)
        self.assert_result(self.unbroken("--set", "frames=150"))


class Finished(Resuming):
    def test_it_is_left_as_it_is_unless_its_export_is_not_there(self):
        self.write("shot.ini", FALLING_BOX)
        self.assertIn("nothing to resume", self.bake("--resume").stderr)

        def stamps():
            return {path: (path.stat().st_ino, path.stat().st_mtime_ns)
                    for path in self.out.rglob("*") if path.is_file()}

        before, expected = stamps(), results(self.out)
        self.assertIn("baked already", self.bake("--resume").stderr)
        self.assertEqual(stamps(), before)
        (self.out / "obj/shot_0002.obj").unlink()
        self.bake("--resume")
        self.assert_result(expected)
        self.bake("--resume", "--format", "ply")
        self.assertEqual(len(list(self.out.glob("*/shot_0004.*"))), 2)

    def test_it_is_lengthened_after_the_project_has_moved(self):
        self.write("here/cube.obj", box_obj((0.1, 0.1, 0.1)))
        self.write("here/shot.ini", "[body cube]\nmodel = cube.obj\ntets = 300\ndrop = 0.1\n"
                   "material = glass\npieces = 4\n")
        formats = ("--format", "obj,ply,glb")
        self.craze("bake", "here/shot.ini", "-o", "out", "--set", "frames=6", *formats)
        for name in ["cube.obj", "shot.ini"]:
            (self.folder / "here" / name).rename(self.folder / name)
        flags = ("--set", "scene.frames=12", *formats)
        self.assertIn("resuming after frame 6 of 12", self.bake("--resume", *flags).stderr)
        self.assertEqual(self.read_json("out/report.json")["seconds"]["mesh"], 0)
        self.assert_result(self.unbroken(*flags))

    def test_a_changed_key_is_named_with_both_values(self):
        self.write("shot.ini", FALLING_BOX)
        self.bake()
        self.refused(["[body box] drop was 1 and is now 1.5"], "--set", "drop=1.5")
        self.refused(["[scene] fps was 24 and is now 30"], "--set", "fps=30", "--set", "frames=9")
        self.refused(["[scene] frames was 4 and is now 3"], "--set", "frames=3")
        self.write("shot.ini", FALLING_BOX + "[material ceramic]\ndensity = 1234\n")
        self.refused(["[material ceramic] density was 2400 and is now 1234"])
        self.write("shot.ini", FALLING_BOX + "[body other]\nshape = box\ndimensions = 1 1 1\n")
        self.refused(["[body other] is new"])

    def test_a_changed_model_material_or_texture_is_named(self):
        def picture(colour):
            return struct.pack("<3B5x4H2B3B", 0, 0, 2, 0, 0, 1, 1, 24, 0, *colour)

        def model(size):
            return "mtllib looks.mtl\nusemtl paint\n" + box_obj(size)

        files = {"cube.obj": (model((1, 1, 1)), model((1, 1, 1.001)), "model"),
                 "looks.mtl": ("newmtl paint\nNs 10\nmap_Kd paint.tga\n",
                               "newmtl paint\nNs 20\nmap_Kd paint.tga\n", "material 'paint'"),
                 "paint.tga": (picture((1, 2, 3)), picture((3, 2, 1)), "texture paint.tga")}
        for name, (data, _, _) in files.items():
            self.write(name, data)
        self.write("shot.ini", "[scene]\nframes = 2\n[body cube]\nmodel = cube.obj\nsolver = rigid")
        self.bake()
        for name, (data, changed, subject) in files.items():
            self.write(name, changed)
            self.refused([subject, "cube.obj", "has changed"])
            self.write(name, data)
        self.write("cube.obj", "# saved again\n" + files["cube.obj"][0])
        self.bake("--resume")

    def test_a_length_that_changes_the_motion_is_refused(self):
        self.write("shot.ini", "[scene]\nframes = 4\n[body mud]\nshape = sheet\nsolver = crust\n"
                   "dimensions = 0.3 0 0.3\nmaterial = mud\nthickness = 0.03\n")
        self.bake()
        self.refused(["shrink_frames was 4 and is now 8"], "--set", "frames=8")
        flags = ("--set", "frames=8", "--set", "shrink_frames=4")
        self.assertIn("resuming after frame 4", self.bake("--resume", *flags).stderr)
        self.assert_result(self.unbroken(*flags))

    def test_a_short_shot_of_a_loaded_body_is_lengthened(self):
        self.write("shot.ini", "[scene]\nframes = 2\nfps = 1000\nfloor = none\n[body bar]\n"
                   "shape = box\ndimensions = 0.2 0.05 0.05\ntets = 50\n[region end]\n"
                   "position = 0.1 0 0\ndimensions = 0.02 1 1\ntraction = 1000 0 0\n")
        self.bake()
        self.assertIn("resuming after frame 2", self.bake("--resume", "--set", "frames=8").stderr)
        self.assert_result(self.unbroken("--set", "frames=8"))

    def test_an_animated_collider_is_followed_further(self):
        def animate(start, way):
            """A triangle that stands until `start`, and has then moved by `way` after a second."""
            data = struct.pack("<17f", -1, 0, -1, 0, 0, 1, 1, 0, -1, start, start + 1,
                               0, 0, 0, 0, way, 0)
            parts = [(0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3")]
            self.write("lift.bin", data)
            self.write("lift.gltf", json.dumps({
                "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0,
                "nodes": [{"mesh": 0, "name": "lift"}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "buffers": [{"uri": "lift.bin", "byteLength": len(data)}],
                "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
                "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126,
                               "count": count, "type": kind} for offset, count, kind in parts],
                "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [
                    {"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}))

        self.write("shot.ini", FALLING_BOX.replace("drop = 1", "drop = 0.01") +
                   "[body lift]\nmodel = lift.gltf\nsolver = static\n")
        longer = ("--set", "frames=20")
        animate(0, 1)
        self.bake()
        animate(0, 2)
        self.refused(["animation in lift.gltf"], *longer)
        animate(0, 1)
        self.assertIn("resuming after frame 4", self.bake("--resume", *longer).stderr)
        self.assert_result(self.unbroken(*longer))
        self.assertGreater(self.read_json("out/report.json")["frames"][-1]["momentum"][1], 1)
        animate(0.5, 1)
        self.bake()
        self.bake("--resume", *longer)
        self.assert_result(self.unbroken(*longer))

    def test_a_bare_model_is_named_rather_than_the_drop_that_follows_from_it(self):
        command = ("bake", "cube.obj", "-o", "out", "--tets", 100, "--set", "frames=2", "--resume")
        self.write("cube.obj", box_obj((0.1, 0.1, 0.1)))
        self.craze(*command)
        self.write("cube.obj", box_obj((0.3, 0.1, 0.1)))
        self.refuses(BAD_INPUT, "the model cube.obj has changed", *command)

    def test_damage_is_named_and_a_damaged_cache_is_baked_again(self):
        self.write("shot.ini", FALLING_BOX)
        self.bake("--set", "spin=0 9 0", folder="other")
        self.bake()
        expected = results(self.out)

        def damage(path):
            """Yields after each kind of damage."""
            data = path.read_bytes()
            middle = len(data) // 2
            for damaged in [b"", data[:middle], data[:middle] + bytes([data[middle] ^ 1]) +
                            data[middle + 1:]]:
                yield path.write_bytes(damaged)
            path.write_bytes(data)

        def baked_again(*words):
            message = self.bake("--resume", "--quiet").stderr
            for word in [*words, "baking again"]:
                self.assertIn(word, message)
            self.assert_result(expected)

        for path in list(self.out.glob("checkpoint/*")):
            for _ in damage(path):
                self.refused([str(path.relative_to(self.folder)), "damaged"], "--set", "frames=5")
        for path in list(self.out.glob("cache/frame_*")):
            for _ in damage(path):
                baked_again(str(path.relative_to(self.folder)), "damaged")
        shutil.copy(self.folder / "other/cache/frame_000003.czc", self.out / "cache")
        baked_again("frame_000003.czc", "another bake")
        (self.out / "cache/frame_000002.czc").unlink()
        baked_again("frame_000002.czc", "missing")

    def test_each_cut_file_is_written_again(self):
        self.write("shot.ini", FALLING_BOX)
        flags = ("--format", "obj,ply,glb,usda")
        self.bake(*flags)
        expected = results(self.out)
        for name in ["obj/shot_0002.obj", "obj/shot.mtl", "ply/shot_0004.ply", "shot.glb",
                     "shot.usda", "manifest.json", "report.json", "resolved.ini", "dust.ply",
                     "events.json", "cache/shot.czc", "cache/index.czc"]:
            for cut in [lambda data: b"", lambda data: data[:len(data) // 2].rstrip(b"\n"),
                        lambda data: data[:9].ljust(len(data), b"\0")]:
                with self.subTest(name):
                    self.write("out/" + name, cut((self.out / name).read_bytes()))
                    self.bake("--resume", *flags)
                    self.assert_result(expected)

    def test_a_later_export_is_mended_with_its_own_settings(self):
        self.write("shot.ini", FALLING_BOX)
        self.bake()
        self.craze("export", "out", "--format", "ply", "--speed", 0.5, "--frames", "2-5")
        expected = results(self.out)
        self.write("out/ply/shot_0003.ply", "")
        self.bake("--resume")
        self.assert_result(expected)

    def test_a_cut_manifest_or_report_does_not_block_another_bake(self):
        self.write("shot.ini", FALLING_BOX)
        flags = ("--set", "drop=2", "--set", "frames=3")
        expected = self.unbroken(*flags)
        for size in [0, 5, 200]:
            self.bake()
            for name in ["out/manifest.json", "out/report.json"]:
                self.write(name, (self.folder / name).read_bytes()[:size])
            self.bake(*flags)
            self.assert_result(expected)

    def test_another_builds_checkpoint_is_refused(self):
        self.write("shot.ini", FALLING_BOX)
        program = bytearray(CRAZE.read_bytes())
        program[program.index(struct.pack("<3I4s", 4, 20, 3, b"GNU")) + 16] ^= 1  # its build ID
        self.write("craze", bytes(program)).chmod(0o755)
        subprocess.run([self.folder / "craze", "bake", "shot.ini", "-o", "out", "--quiet"],
                       cwd=self.folder, check=True, timeout=TIMEOUT)
        self.refused(["another build", "resume with that build"], "--set", "frames=5")

    def test_a_users_checkpoint_folder_is_kept(self):
        self.write("shot.ini", FALLING_BOX)
        own = self.write("out/checkpoint", "mine")
        self.refuses(USAGE, "out/checkpoint", "bake", "shot.ini", "-o", "out")
        own.unlink()
        own = self.write("out/checkpoint/weights.bin", "mine")
        self.bake()
        self.bake("--resume", "--set", "frames=5")
        self.assertEqual(own.read_text(), "mine")


class Cost(Resuming):
    def test_a_long_bake_says_what_it_will_cost_before_it_starts(self):
        self.write("shot.ini", FALLING_BOX)
        self.assertNotIn("estimate", self.bake().stderr)
        process = self.start("bake", "shot.ini", "-o", "long", "--set", "solver=fem", "--set",
                             "material=rubber", "--set", "frames=200", "--format", "none")
        self.assertRegex(process.stderr.readline(),
                         r"roughly [\d.]+ \w+ of CPU time, \d+ MB of memory and [\d.]+ .B of disk")

    def test_a_bake_that_no_disk_here_could_hold_is_refused_at_once(self):
        if shutil.disk_usage(self.folder).free > 1e12:
            self.skipTest("this disk could hold it")
        self.write("shot.ini", "[scene]\nframes = 100000\n[body sheet]\nshape = sheet\n"
                   "dimensions = 1 0 1\nsolver = cloth\ncells = 250000\n")
        self.refuses(IO, ["TB", "free some space"], "bake", "shot.ini", "-o", "out")
        self.assertFalse(self.out.exists())

    @unittest.skipIf(SANITIZED, "the sanitizers hold on to freed memory")
    @unittest.skipUnless(shutil.which("time"), "GNU time is not installed")
    def test_memory_does_not_grow_with_the_frame_count(self):
        def peak(frames):
            result = subprocess.run(
                ["time", "--format", "%M", CRAZE, "bake", "shot.ini", "-o", "out", "--quiet",
                 "--format", "obj,ply", "--set", f"frames={frames}"], cwd=self.folder, check=True,
                capture_output=True, text=True, timeout=TIMEOUT)
            return int(result.stderr.split()[-1])

        # The wind keeps the cloth moving.
        self.write("shot.ini", SHOT.replace("[scene]", "[scene]\nfps = 60\nwind = 3 0 0"))
        peak(48)  # so that both of the next find their meshes made
        self.assertLess(peak(480), 1.2 * peak(48))
