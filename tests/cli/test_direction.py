"""Wrong use of animation and effects, and a painted line with corners."""
from harness import ROOT, CrazeTest

BAD_INPUT = 3
FIGURE = f"[body one]\nmodel = {ROOT / 'assets' / 'walker.glb'}\ntets = 300\n"
BOX = "[body one]\nshape = box\ndimensions = 1 1 1\n"
REGION = "[region grip]\nbody = one\ndimensions = 9 9 9\n"
# The scene, the line that is at fault, and the remedy.
MISTAKES = [(FIGURE + "rebar = 0.2\n", 4, "remove 'rebar'"),
            (FIGURE + "[bond bed]\nbodies = one floor\n", 2, "leave it out of the bond"),
            (FIGURE + REGION + "pin = yes\n", 4, "set 'animation = no'"),
            (BOX + REGION + "follow = yes\n", 7, "give it keys"),
            (BOX + "key.2 = 0 2 0\n" + REGION + "pin = yes\n", 5, "'follow = yes'"),
            (BOX + "[blast charge]\nspeed = 3\n", 4, "add 'position = X Y Z'"),
            (BOX + "[crumble decay]\nframes = 9-3\n", 5, "as in 10-40"),
            (BOX + "material = glass\nprestress = 0.8\n[crumble decay]\nframes = 2-9\n", 5,
             "remove 'prestress'"),
            (BOX + "solver = rigid\n[crumble decay]\nbody = one\nframes = 2-9\n", 6,
             "give it 'solver = fem'")]


class Direction(CrazeTest):
    def test_wrong_use_gets_the_line_and_the_remedy(self):
        for scene, line, remedy in MISTAKES:
            with self.subTest(remedy):
                self.write("shot.ini", scene)
                self.refuses(BAD_INPUT, [f"shot.ini:{line}:", remedy], "bake", "shot.ini",
                             "-o", "take")

    def test_the_painted_slab_parts_along_all_of_its_zigzag(self):
        self.craze("bake", ROOT / "examples" / "painted.ini", "-o", "take", "--format", "none")
        slab = self.info("take")["bodies"][0]
        self.assertEqual(slab["fragments"], 2)
        self.assertAlmostEqual(slab["largest_share"], 0.51, delta=0.03)
