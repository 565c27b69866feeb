"""What makes a second try quick: meshes that are kept or few, and drafts."""
import re
import shutil
import subprocess

from harness import BREAKING_BOX, CRAZE, INTERNAL, TIMEOUT, VASE_SCENE, CrazeTest, contents

BALL = """[scene]
frames = 1
[body ball]
shape = sphere
dimensions = 0.2 0.2 0.2
material = rubber
"""
THREE_BOXES = "[scene]\nframes = 2\n" + "".join(
    f"[body box{i}]\nshape = box\ndimensions = 0.1 {height} 0.1\ntets = 300\nposition = {i} 1 0\n"
    for i, height in enumerate((0.1, 0.2, 0.1)))


class Iterating(CrazeTest):
    def files(self, folder):
        return {name: data for name, data in contents(self.folder / folder).items()
                if name != "report.json"}

    def test_a_new_velocity_or_material_needs_no_mesher_and_gives_the_bytes_of_a_first_bake(self):
        self.write("box.ini", BREAKING_BOX)
        self.craze("bake", "box.ini", "-o", "again")
        lone = shutil.copy(CRAZE, self.folder)  # which finds no worker, and so cannot mesh

        def bake_alone(*flags):
            return subprocess.run([lone, "bake", "box.ini", "-o", "again", *flags], cwd=self.folder,
                                  capture_output=True, timeout=TIMEOUT).returncode

        changes = ["--set", "velocity=1 -2 0", "--material", "glass"]
        self.assertEqual(bake_alone(*changes), 0)
        self.craze("bake", "box.ini", "-o", "first", *changes)
        self.assertEqual(self.files("again"), self.files("first"))
        self.assertEqual(bake_alone("--tets", "400"), INTERNAL)
        self.assertEqual(bake_alone("--set", "dimensions=0.1 0.2 0.16"), INTERNAL)

    def test_bodies_that_are_meshed_side_by_side_get_their_own_meshes(self):
        self.write("boxes.ini", THREE_BOXES)
        for threads in 1, 3:
            self.craze("bake", "boxes.ini", "-o", threads, "--threads", threads)
        self.assertEqual(self.files("1"), self.files("3"))
        tets = [body["tets"] for body in self.read_json("3/report.json")["bodies"]]
        self.assertEqual(tets[0], tets[2])
        self.assertNotEqual(tets[0], tets[1])

    def test_a_draft_breaks_the_vase_into_like_pieces_with_a_quarter_of_the_tets(self):
        self.craze("bake", VASE_SCENE, "-o", "out", "--draft", "--format", "none", "--set",
                   "frames=14")
        body = self.info("out")["bodies"][0]
        self.assertAlmostEqual(body["tets"], 2000, delta=200)
        self.assertEqual(body.get("chips", 0), 0)
        self.assertGreater(body["fragments"], 20)

    def test_only_a_bulky_soft_body_gets_fewer_tets_by_default(self):
        def tets(*flags):
            self.craze("bake", "ball.ini", "-o", "out", "--format", "none", *flags)
            text = (self.folder / "out/resolved.ini").read_text()
            return int(re.search(r"^tets *= (\d+)", text, re.MULTILINE)[1])

        self.write("ball.ini", BALL)
        self.assertAlmostEqual(tets(), 5100, delta=300)
        self.assertEqual(tets("--tets", 6000), 6000)
        self.assertEqual(tets("--set", "dimensions=0.2 0.008 0.2"), 20000)
