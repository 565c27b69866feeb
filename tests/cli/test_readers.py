"""Blender, Assimp and meshio read the exported files, and find in them what craze meant."""
import json
import shutil
import tempfile
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import check_bake
from blender_support import SIZE, TESTS, blender, needs, run, write_tile
from harness import CRAZE, CrazeTest

try:
    import meshio
    import numpy
except ImportError:
    meshio = None

SCENE = """[scene]
name = floor tile
frames = 4
[body tile]
model = tile.obj
material = glass
tets = 1500
drop = 0.2
velocity = 0 -6 0
rotation = 10 0 15
"""


class Readers(CrazeTest):
    @classmethod
    def setUpClass(cls):
        """One bake serves all. Its sources are then deleted, as an export must stand alone."""
        top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="craze-test-")))
        sources, cls.bake = top / "sources", top / "bake"
        sources.mkdir()
        write_tile(sources)
        (sources / "tile.ini").write_text(SCENE)
        run(CRAZE, "bake", sources / "tile.ini", "-o", cls.bake, "--format", "obj,ply")
        shutil.rmtree(sources)
        cls.obj = cls.bake / "obj" / "floor_tile_0004.obj"
        cls.ply = cls.bake / "ply" / "floor_tile_0004.ply"
        cls.mesh = check_bake.read_obj(cls.obj)

    def in_blender(self, path):
        blender(TESTS / "blender_probe.py", path, self.folder / "seen.json")
        return self.read_json("seen.json")

    def assert_areas(self, outer, crack):
        x, y, z = SIZE
        self.assertAlmostEqual(outer / (2 * (x * y + y * z + z * x)), 1, delta=1e-3)
        self.assertAlmostEqual(crack / self.mesh.area(crack=True), 1, delta=1e-3)

    def assert_stands_z_up(self, seen):
        axes = list(zip(*((x, -z, y) for x, y, z in self.mesh.points)))
        for found, expected in zip(seen["low"] + seen["high"], [*map(min, axes), *map(max, axes)]):
            self.assertAlmostEqual(found, expected, delta=1e-5)

    def test_the_obj_frames_are_closed_and_keep_their_volume(self):
        result = check_bake.check(self.bake, floor=0, tolerance=0.001)
        self.assertEqual(result["faults"], [])
        self.assertGreater(result["last"]["fragments"], 1)

    def test_no_two_faces_have_the_same_points(self):
        """Blender 4 would drop one of them, and so open the piece."""
        self.assertEqual(len({frozenset(face) for face in self.mesh.tris}), len(self.mesh.tris))

    @needs("blender")
    def test_blender_binds_the_crack_material_and_the_texture_of_an_obj(self):
        seen = self.in_blender(self.obj)
        self.assertEqual(seen["objects"], ["tile", "tile_debris"])
        self.assertEqual(seen["faces"], len(self.mesh.tris))
        self.assert_stands_z_up(seen)
        self.assertEqual(sorted(seen["areas"]), ["red glaze", "tile_crack"])
        self.assert_areas(seen["areas"]["red glaze"], seen["areas"]["tile_crack"])
        self.assertEqual(seen["textures"], {"red glaze": [4, 2]})
        self.assertTrue(seen["custom_normals"])

    @needs("blender")
    def test_blender_shows_the_mask_of_a_ply_as_a_colour(self):
        self.craze("export", self.bake, "-o", "z", "--format", "ply", "--out-up", "z")
        seen = self.in_blender(self.folder / "z" / "ply" / self.ply.name)
        self.assert_stands_z_up(seen)
        self.assertEqual(sorted(seen["areas"]), ["red 0", "red 1"])
        self.assert_areas(seen["areas"]["red 0"], seen["areas"]["red 1"])

    def in_assimp(self, path):
        run("assimp", "dump", path, self.folder / "seen.xml", "-x")
        return ElementTree.parse(self.folder / "seen.xml").getroot()

    @needs("assimp")
    def test_assimp_reads_the_obj_with_its_materials(self):
        scene = self.in_assimp(self.obj)
        self.assertEqual(sum(1 for _ in scene.iter("Face")), len(self.mesh.tris))
        values = {entry.text.strip().strip('"') for entry in scene.iter("MatProperty")}
        self.assertLessEqual({"red glaze", "tile_crack", "red_glaze.png"}, values)

    @needs("assimp")
    def test_assimp_reads_the_ply_with_and_without_face_tags(self):
        self.craze("export", self.bake, "-o", "tags", "--format", "ply", "--face-tags")
        for path in (self.ply, self.folder / "tags" / "ply" / self.ply.name):
            mesh = self.in_assimp(path).find(".//Mesh")
            self.assertEqual(sum(1 for _ in mesh.iter("Face")), len(self.mesh.tris))
            self.assertLessEqual({"Positions", "Normals", "TextureCoords", "Colors"},
                                 {part.tag for part in mesh})

    @unittest.skipUnless(meshio, "meshio is not installed")
    def test_meshio_finds_every_tag_of_a_ply(self):
        mesh = meshio.read(self.ply)
        faces, tags = mesh.cells_dict["triangle"], mesh.point_data
        crack, ids = tags["crack"][faces], tags["fragment_id"][faces]
        self.assertTrue((crack == crack[:, :1]).all() and (ids == ids[:, :1]).all())
        self.assertTrue((tags["red"].astype("uint8") == 255 * tags["crack"]).all())
        a, b, c = mesh.points[faces].astype(float).transpose(1, 0, 2)
        areas = numpy.linalg.norm(numpy.cross(b - a, c - a), axis=1) / 2
        self.assert_areas(areas[crack[:, 0] == 0].sum(), areas[crack[:, 0] == 1].sum())

        fragments = json.loads((self.bake / "manifest.json").read_text())["fragments"]
        parents = {fragment["parent"] for fragment in fragments}
        living = {each["id"]: each["volume"] for each in fragments if each["id"] not in parents}
        self.assertEqual({each for each in ids[:, 0] if each >= 0}, set(living))  # not chips
        cones = (a * numpy.cross(b, c)).sum(axis=1) / 6
        for fragment, volume in living.items():
            self.assertAlmostEqual(cones[ids[:, 0] == fragment].sum() / volume, 1, delta=1e-3)
        for axis, side in zip("xyz", SIZE):
            self.assertAlmostEqual(numpy.ptp(tags[f"rest_{axis}"][tags["fragment_id"] >= 0]), side,
                                   delta=1e-6)
