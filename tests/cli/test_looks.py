"""The look of a model survives its break, in every format, in the preview and in Blender."""
import json
import tempfile
from pathlib import Path

import numpy as np

import sampler
from blender_support import TESTS, blender, needs, run
from exported import ALL_FORMATS, Glb, columns, needs_usd, read_ply, read_usd
from harness import CRAZE, CrazeTest, box_obj

TOP_AREA = 2 * sampler.SIDE ** 2  # of the tiled slab


def area(triangles):
    a, b, c = np.reshape(triangles, (-1, 3, 3)).transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * abs(light) ** (1 / 2.4) - 0.055)


def primitives(glb):
    """Of the pieces: each with its material, and its attributes by corner. Points are at rest."""
    for node in glb.json["nodes"]:
        for primitive in glb.json["meshes"][node["mesh"]]["primitives"] if "scale" in node else ():
            corners = glb.accessor(primitive["indices"]).ravel()
            values = {name: glb.accessor(index)[corners]
                      for name, index in primitive["attributes"].items()}
            yield primitive, glb.json["materials"][primitive["material"]], values


class Sampler(CrazeTest):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="craze-test-")))
        sampler.write_gltf(cls.top / "sampler.gltf")
        sampler.write_tiled_obj(cls.top / "tiled.obj")
        cls.messages = {}
        for name, model in (("sampler", "sampler.gltf"), ("tiled", "tiled.obj")):
            (cls.top / f"{name}.ini").write_text(sampler.SCENE.format(model=model))
            cls.messages[name] = run(CRAZE, "bake", f"{name}.ini", "-o", name, "--format",
                                     ALL_FORMATS, cwd=cls.top)

    def assert_keeps_sets(self, rest, uvs, first, second):
        np.testing.assert_allclose(uvs, sampler.second_uv(rest), atol=1e-4)
        np.testing.assert_allclose(first, sampler.first_color(rest), atol=1e-4)
        np.testing.assert_allclose(second, sampler.second_color(rest), atol=1e-4)

    def assert_ply_keeps_sets(self, path):
        vertices = read_ply(path)
        outer = vertices[vertices["crack"] == 0]
        self.assert_keeps_sets(columns(outer, "rest_x rest_y rest_z"), columns(outer, "s1 t1"), *(
            columns(outer, " ".join(f"color{k}_{each}" for each in "rgba")) for k in range(2)))
        np.testing.assert_allclose(columns(outer, "red green blue") / 255,
                                   srgb(columns(outer, "color0_r color0_g color0_b")), atol=0.003)
        return len(set(vertices["fragment_id"]))

    def test_the_ply_has_every_set_on_every_piece(self):
        self.assertGreater(self.assert_ply_keeps_sets(self.top / "sampler/ply/sampler_0002.ply"), 5)

    def test_the_sets_survive_a_mesh_file_and_each_solver(self):
        self.craze("mesh", self.top / "sampler.gltf", "-o", "slab.czm", "--tets", 200)
        for name, keys in (("fem", "material = stone\nbreak_frame = 2\npieces = 4"),
                           ("soft", "material = rubber\nvelocity = 0 -1 0"),
                           ("cloth", "solver = cloth\ncells = 200")):
            self.write("shot.ini", f"[scene]\nframes = 2\nfps = 500\n[body slab]\n"
                                   f"model = slab.czm\ndrop = 0.001\n{keys}\n")
            self.craze("bake", "shot.ini", "-o", name, "--format", "ply")
            self.assert_ply_keeps_sets(self.folder / name / "ply/shot_0002.ply")

    def test_a_thickened_sheet_and_a_crust_have_their_colour_on_every_outer_face(self):
        corners = "".join(f"v {x} 0 {z} 1 0 0\n" for x in (0, 0.1) for z in (0, 0.1))
        self.write("sheet.obj", corners + "f 1 2 4 3\n")
        for name, keys in (("shell", "solver = rigid"), ("crust", "solver = crust\ncells = 60")):
            self.write("shot.ini", f"[scene]\nframes = 3\n[body sheet]\nmodel = sheet.obj\n"
                                   f"position = 0 1 0\nthickness = 0.004\n{keys}\n")
            self.craze("bake", "shot.ini", "-o", name, "--format", "ply")
            vertices = read_ply(self.folder / name / "ply/shot_0003.ply")
            colors = columns(vertices[vertices["crack"] == 0], "red green blue")
            self.assertEqual(np.unique(colors, axis=0).tolist(), [[255, 0, 0]])

    def test_the_obj_has_the_colours_and_the_uvs_of_the_colour_map(self):
        lines = (self.top / "sampler/obj/sampler_0001.obj").read_text().splitlines()
        points, uvs = (np.array([line.split()[1:] for line in lines if line.startswith(key)], float)
                       for key in ("v ", "vt "))
        rest = points[:, :3] - points[:, :3].min(axis=0)
        np.testing.assert_allclose(points[:, 3:], srgb(sampler.first_color(rest)[:, :3]), atol=1e-3)
        for corner in lines[lines.index("usemtl placed") + 1].split()[1:]:
            point, uv, _ = (int(number) - 1 for number in corner.split("/"))
            u, v = (sampler.second_uv(rest[point]) * [1, -1] + [0, 1]) * [1.5, 0.8]
            cosine, sine = np.cos(0.5), np.sin(0.5)
            np.testing.assert_allclose(uvs[uv], [0.2 + cosine * u + sine * v,
                                                 1 - (0.1 - sine * u + cosine * v)], atol=1e-4)

    def test_the_glb_has_the_materials_of_the_model_with_a_volume_and_tangents(self):
        glb = Glb(self.top / "sampler/sampler.glb")
        self.assertEqual({glb.view(image["bufferView"]) for image in glb.json["images"]},
                         {(self.top / name).read_bytes() for name in
                          ("waves.png", "dents.png", "wear.png")})
        materials = {}
        for _, material, values in primitives(glb):
            materials[material["name"]] = material
            self.assertEqual("TANGENT" in values, material["name"] == "dented")
            if "TANGENT" in values:
                np.testing.assert_allclose(values["TANGENT"] - [1, 0, 0, 1], 0, atol=1e-3)
            if material["name"] != "slab_crack":
                np.testing.assert_allclose(values["COLOR_1"], values["COLOR_0"][:, [2, 0, 1, 3]],
                                           atol=1e-6)
        volume = materials["glass"]["extensions"]["KHR_materials_volume"]
        self.assertTrue(0.5 < volume.pop("thicknessFactor") / sampler.HEIGHT < 1)
        self.assertEqual(volume, {"attenuationDistance": 0.5, "attenuationColor": [0.5, 1, 1]})
        self.assertNotIn("doubleSided", materials["glass"])
        self.assertIn("occlusionTexture", materials["worn"])

    @needs_usd
    def test_the_usd_has_the_sets_and_the_materials(self):
        seen = read_usd(self.top / "sampler/sampler.usda", 2)
        for mesh in seen["frames"]["2"]:
            outer = np.repeat(mesh["crack"], 3) == 0
            self.assert_keeps_sets(np.array(mesh["rest"])[mesh["indices"]][outer], *(
                np.array(mesh[name])[outer] for name in ("st1", "color", "color1")))
        looks = seen["materials"]
        self.assertEqual((looks["vertices"]["roughness"], looks["gold"]["metallic"]), (0.5, 1))
        self.assertEqual(looks["vertices"]["diffuseColor"]["varname"], "displayColor")
        texture = looks["mirrored"]["diffuseColor"]
        self.assertEqual((texture["wrapS"], texture["wrapT"], texture["st"]["in"]["varname"]),
                         ("mirror", "clamp", "st1"))
        self.assertAlmostEqual(texture["st"]["rotation"], np.degrees(0.5), places=4)
        for name, output, factor in (("metallic", "b", 0.9), ("roughness", "g", 0.7)):
            self.assertEqual(looks["worn"][name]["output"], output)
            self.assertAlmostEqual(looks["worn"][name]["scale"][0], factor, places=6)
        self.assertEqual(looks["lace"]["opacity"]["output"], "a")
        self.assertAlmostEqual(looks["lace"]["opacityThreshold"], 0.4, places=6)
        self.assertEqual(looks["ghost"]["emissiveColor"]["scale"], [3, 3, 3, 1])

    def test_what_a_format_cannot_hold_is_named(self):
        for words in ("OBJ cannot hold the occlusion map of 'worn'", "more than one UV set",
                      "OBJ cannot hold the transmission map", "more than one colour set",
                      "USD cannot hold the absorption",
                      "texture and vertex colours of 'placed' and"):
            self.assertIn(words, self.messages["sampler"])
        self.assertNotIn("GLB cannot", self.messages["sampler"])
        self.assertNotIn("cannot hold", self.messages["tiled"])
        self.assertIn("PLY cannot hold textures",
                      self.craze("export", self.top / "tiled", "-o", ".", "--format", "ply").stderr)

    def test_a_group_is_found_on_the_pieces(self):
        bake = self.top / "tiled"
        points, lid, inside = [], [], False
        for key, *words in map(str.split, (bake / "obj/tiled_0002.obj").read_text().splitlines()):
            if key == "v":
                points.append([*map(float, words)])
            elif key == "g":
                self.assertIn(words[1:], ([], ["lid"]))
                inside = "lid" in words
            elif key == "f" and inside:
                lid += [points[int(word.partition("/")[0]) - 1] for word in words]
        corners = read_ply(bake / "ply/tiled_0002.ply", by_corner=True)
        groups = json.loads((bake / "manifest.json").read_text())["bodies"][0]["face_groups"]
        tagged = corners[["lid" in groups[number] for number in corners["face_groups"]]]
        in_glb = [values["POSITION"] for primitive, _, values in primitives(Glb(bake / "tiled.glb"))
                  if "lid" in primitive.get("extras", {}).get("face_groups", [])]
        for triangles in (lid, columns(tagged, "x y z"), np.concatenate(in_glb)):
            self.assertAlmostEqual(area(triangles), TOP_AREA, places=6)

    def test_each_udim_tile_is_copied_and_has_its_own_faces_in_the_glb(self):
        bake = self.top / "tiled"
        self.assertIn("map_Kd skin.<UDIM>.png", (bake / "obj/tiled.mtl").read_text())
        glb, areas = Glb(bake / "tiled.glb"), dict.fromkeys(sampler.TILES, 0)
        for primitive, material, values in primitives(glb):
            if "." in material["name"] and "lid" in primitive["extras"]["face_groups"]:
                tile = int(material["name"].partition(".")[2])
                texture = material["pbrMetallicRoughness"]["baseColorTexture"]["index"]
                self.assertEqual(tuple(glb.first_texel(texture)), sampler.TILES[tile])
                within = values["TEXCOORD_0"] * [1, -1] + [1 - tile % 10, 1 - (tile - 1001) // 10]
                self.assertLess(abs(within - 0.5).max(), 0.5001)
                areas[tile] += area(values["POSITION"])
        for tile, found in areas.items():
            self.assertAlmostEqual(found, TOP_AREA / 4, places=5)
            for folder in ("obj", "usda_textures"):
                self.assertEqual((bake / folder / f"skin.{tile}.png").read_bytes(),
                                 (self.top / f"skin.{tile}.png").read_bytes())

    @needs_usd
    def test_the_usd_has_tiles_and_groups(self):
        seen = read_usd(self.top / "tiled/tiled.usda", 2)
        self.assertEqual(seen["materials"]["tiled"]["diffuseColor"]["file"],
                         "./usda_textures/skin.<UDIM>.png")
        lid = [np.array(mesh["points"])[mesh["indices"]].reshape(-1, 9)[mesh["groups"]["lid"]]
               for mesh in seen["frames"]["2"] if "lid" in mesh["groups"]]
        self.assertAlmostEqual(area(np.concatenate(lid)), TOP_AREA, places=6)

    @needs("blender")
    def test_blender_shows_the_pieces_as_it_shows_the_model(self):
        self.write("cloth.ini", "[scene]\nframes = 6\n[body cloth]\nshape = sheet\nsolver = cloth\n"
                                "dimensions = 0.4 0 0.4\ncells = 36\nrotation = 40 20 0\n"
                                "drop = 0.01\n")
        self.craze("bake", "cloth.ini", "-o", self.top / "cloth", "--format", "obj,glb")
        blender(TESTS / "blender_looks.py", self.top)


class Textures(CrazeTest):
    def bake(self, lines, formats):
        self.write("box.mtl", "newmtl paint\nKd 1 1 1\n" + lines)
        self.write("box.obj", "mtllib box.mtl\nusemtl paint\n" + box_obj((0.1, 0.1, 0.1)))
        return self.craze("bake", "box.obj", "-o", "out", "--set", "solver=rigid", "--set",
                          "frames=1", "--format", formats).stderr

    def test_cracks_are_as_clear_as_most_of_the_outside(self):
        self.write("box.mtl", "newmtl cork\nKd 0.5 0.3 0.1\nnewmtl pane\nKd 1 1 1\nd 0.2\n")
        *box, last = box_obj((0.1, 0.1, 0.1)).splitlines()
        for most, rest, material in [("pane", "cork", "ceramic"), ("pane", "cork", "glass"),
                                     ("cork", "pane", "glass")]:
            self.write("box.obj", "\n".join(["mtllib box.mtl", f"usemtl {most}", *box,
                                             f"usemtl {rest}", last, ""]))
            self.craze("bake", "box.obj", "-o", "out", "--set", "solver=rigid", "--set", "frames=1",
                       "--material", material)
            crack = self.read_json("out/manifest.json")["materials"][-1]
            self.assertEqual((crack["name"], crack["transmission"] > 0),
                             ("box_crack", most == "pane"))

    def test_a_bare_model_of_metal_looks_metallic(self):
        self.write("box.obj", box_obj((0.1, 0.1, 0.1)))
        self.craze("bake", "box.obj", "-o", "out", "--set", "solver=rigid", "--set", "frames=1",
                   "--material", "aluminium")
        materials = self.read_json("out/manifest.json")["materials"]
        self.assertEqual([each["metalness"] for each in materials], [1, 1])

    def test_a_png_too_large_to_decode_is_in_the_glb(self):
        side = 16384
        image = self.write("huge.png", sampler.png_file(side, side, 1, 3,
                                                        bytes(side * (1 + side // 8)), b"\xff\0\0"))
        self.assertNotIn("cannot hold", self.bake("map_Kd huge.png\n", "glb"))
        glb = Glb(self.folder / "out/box.glb")
        self.assertEqual(glb.view(glb.json["images"][0]["bufferView"]), image.read_bytes())

    def test_maps_that_lie_apart_keep_their_places_or_are_named(self):
        self.write("a.png", sampler.png(sampler.waves()))
        messages = self.bake("map_Kd -s 2 4 1 -o 0.5 0 0 a.png\nmap_Ke a.png\nmap_d a.png\n",
                             "obj,glb")
        library = (self.folder / "out/obj/box.mtl").read_text()
        self.assertIn("map_Kd a.png\nmap_Ke -o -0.25 0 0 -s 0.5 0.25 1 a.png\n", library)
        self.assertIn("GLB cannot hold the alpha map, which has UVs of its own,", messages)
