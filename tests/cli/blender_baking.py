"""Runs inside Blender for test_blender.py: the installed add-on bakes the selected objects."""
import json
import math
import shutil

import bpy
import numpy
from mathutils import Matrix, Vector

import blender_measure as measure
from blender_boxes import TOP, BakingCase, add_box, bake, pieces_of


class Baking(BakingCase):
    def test_the_result_starts_exactly_where_the_originals_are(self):
        self.scene.unit_settings.scale_length = 0.5
        holder = bpy.data.objects.new("holder", None)
        holder.location, holder.scale = (3, -2, 1), (1, 2, 1)
        self.scene.collection.objects.link(holder)
        sheared = add_box("bad [name] #1", (0.1, 0.2, 0.3))
        sheared.parent, sheared.rotation_euler = holder, (0.3, -0.5, 2)
        sheared.modifiers.new("bevel", "BEVEL").width = 0.01
        mirrored = add_box("BAD [name] #1", (0.1, 0.2, 0.3))
        mirrored.scale, mirrored.rotation_euler = (-2, 1, 0.5), (0, 0, math.pi / 2)
        sources = {each: self.points_on(11, each) for each in (sheared, mirrored)}
        bake()
        for source, points in sources.items():
            result = pieces_of(source)
            self.assertLess(measure.distance_between(self.points_on(11, result), points), 2e-6)
            self.assertTrue(source.hide_render and source.hide_get())
        numpy.testing.assert_allclose(abs(measure.attribute(result, "rest_position")),
                                      [(0.05, 0.1, 0.15)] * 8, atol=1e-4)

    def test_gravity_velocity_and_spin_are_in_blenders_axes(self):
        self.scene.gravity = (1, 2, -3)
        box = add_box("box", velocity=(0.5, -1, 2), spin=(0, 2, 0))
        arms = self.points_on(11, box) - box.location
        bake()
        time = 5 / 25
        centre = box.location + Vector((0.5, -1, 2)) * time + self.scene.gravity * time ** 2 / 2
        expected = arms @ numpy.array(Matrix.Rotation(2 * time, 3, "Y")).T + centre
        self.assertLess(measure.distance_between(self.points_on(16, pieces_of(box)), expected),
                        1e-4)

    def test_a_keyed_collider_pushes_and_a_pin_holds(self):
        self.scene.use_gravity = False
        pushed = add_box("pushed", location=(0.3, 0.12, 1))
        bat = add_box("bat", (0.8, 0.05, 0.3), solver="static")
        for frame, angle in ((11, 0), (16, 0.6)):
            bat.rotation_euler.z = angle
            bat.keyframe_insert("rotation_euler", frame=frame)
        pin = bpy.data.objects.new("pin", None)
        pin.location, pin.empty_display_size = (0, 2, 1.05), 0.08
        self.scene.collection.objects.link(pin)
        held = add_box("held", location=(0, 2, 1), velocity=(1, 0, 0),
                       pins=bpy.data.collections.new("pins"))
        held.craze.pins.objects.link(pin)
        bake()
        self.assertGreater(self.points_on(16, pieces_of(pushed)).mean(axis=0)[1], 0.25)
        numpy.testing.assert_allclose(self.points_on(16, pieces_of(held)).mean(axis=0), (0, 2, 1),
                                      atol=1e-4)
        self.assertFalse(bat.hide_render or "bat pieces" in bpy.data.objects)

    def test_a_break_keeps_the_materials_and_can_be_baked_again_and_undone(self):
        box = add_box("box", solver="fem", material="stone", tets=600, pieces=4, break_frame=13,
                      more="hairlines = yes")
        paint, marble = bpy.data.materials.new("paint"), measure.new_material("marble")
        marble.node_tree.nodes.new("ShaderNodeTexNoise")
        for material in (None, paint, marble):
            box.data.materials.append(material)
        for face in box.data.polygons:
            face.material_index = 1 if face.normal.z > 0.5 else 2
        box.data.uv_layers[0].name = "painted"
        bake()
        result = pieces_of(box)
        mass = json.loads((self.folder / "manifest.json").read_text())["bodies"][0]["mass"]
        self.assertAlmostEqual(mass, 2.64, places=3)
        for frame, broken in ((12, False), (13, True)):
            self.scene.frame_set(frame)
            self.assertEqual(len(set(measure.attribute(result, "fragment_id"))) > 1, broken)
        self.assertFalse(result.data.validate())
        self.assertEqual(sorted(result.data.materials.keys()),
                         ["box_crack", "marble pieces", "paint"])
        painted = sum(face.area for face in result.data.polygons
                      if result.data.materials[face.material_index] == paint)
        self.assertLess(painted, 0.01 + 5e-6)
        self.assertGreater(painted, 0.01 - 0.1 * 2.5e-4)  # less the mouth of a hairline across it
        self.assertEqual(result.data.uv_layers.keys(), ["painted"])

        crack = result.data.materials[-1]
        box.craze.solver = "rigid"
        box.location.x = 1
        bake()
        self.assertEqual(len(self.scene.objects), 2)
        self.assertEqual(result.data.materials[-1], crack)
        self.assertAlmostEqual(self.points_on(11, result)[:, 0].mean(), 1, places=5)
        bpy.ops.craze.restore()
        self.assertEqual(bpy.context.selected_objects, [box])
        self.assertEqual((len(bpy.data.objects), len(bpy.data.materials)), (1, 2))
        self.assertFalse(box.hide_render)

    def test_every_uv_map_colour_attribute_and_vertex_group_comes_back(self):
        box = add_box("box", solver="shatter", tets=200, pieces=3, break_frame=12)
        mesh = box.data
        mesh.materials.append(bpy.data.materials.new("paint"))
        mesh.uv_layers.new(name="decal").active_render = True
        mesh.color_attributes.new("dirt", "FLOAT_COLOR", "POINT")
        mesh.color_attributes.new("crack", "BYTE_COLOR", "CORNER")  # a name that the add-on needs
        for loop in mesh.loops:
            place = mesh.vertices[loop.vertex_index].co * 10 + Vector([0.5] * 3)
            mesh.uv_layers["decal"].data[loop.index].uv = place.xz
            mesh.attributes["dirt"].data[loop.vertex_index].color = (*place, 1)
            mesh.attributes["crack"].data[loop.index].color = (*place.zyx, 1)
        box.vertex_groups.new(name="lid").add(
            [vertex.index for vertex in mesh.vertices if vertex.co.z > 0], 1, "REPLACE")
        bake()
        self.scene.frame_set(14)
        result = pieces_of(box)
        self.assertEqual((result.data.uv_layers.keys(), result.data.color_attributes.keys()),
                         (["decal", "UVMap"], ["dirt", "crack.001"]))
        self.assertTrue(result.data.uv_layers["decal"].active_render)
        outer = measure.attribute(result, "crack").repeat(3) == 0
        places = measure.attribute(result, "rest_position")[
            [loop.vertex_index for loop in result.data.loops]] * 10 + 0.5
        for values, axes in (([each.uv for each in result.data.uv_layers["decal"].data], [0, 2]), *(
                ([each.color[:3] for each in result.data.attributes[name].data], axes)
                for name, axes in (("dirt", [0, 1, 2]), ("crack.001", [2, 1, 0])))):
            numpy.testing.assert_allclose(numpy.array(values)[outer], places[outer][:, axes],
                                          atol=1e-3)
        on_top = outer[::3] & (places[:, 2].reshape(-1, 3).min(axis=1) > 0.999)
        self.assertTrue(on_top.any())
        self.assertEqual([each.value for each in result.data.attributes["lid"].data], list(on_top))

    def test_a_solid_texture_flies_with_the_body(self):
        self.scene.use_gravity = False
        box = add_box("box", (0.15, 0.4, 0.1), (0, -0.1, 1), velocity=(1, 0, 0))
        box.scale, box.rotation_euler.z = (2, 1, 1), 1
        checks = measure.new_material("checks")
        nodes = checks.node_tree.nodes
        checks.node_tree.links.new(nodes.new("ShaderNodeTexChecker").outputs["Color"],
                                   nodes["Material Output"].inputs["Surface"])
        nodes["Checker Texture"].inputs["Scale"].default_value = 2.5
        box.data.materials.append(checks)
        measure.look_down(self.scene, x=0)
        before = measure.render(self.scene, 11, 0)
        bake()
        self.scene.camera.location.x = 0.2
        self.assertGreater(before[before[:, :, 3] == 1, 0].std(), 0.1)
        self.assertLess(abs(measure.render(self.scene, 16, 0) - before).mean(), 0.002)

    def test_the_bake_of_an_unsaved_file_goes_with_it_and_replaces_nothing(self):
        self.scene.craze.folder = ""
        mine = self.folder / "here" / "shot_craze" / "box" / "mine.txt"
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        box = add_box("box", velocity=(1, 0, 0))
        bake()
        points, temporary = self.points_on(16, pieces_of(box)), pieces_of(box).data.craze.folder
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "here" / "shot.blend"))
        self.assertEqual(pieces_of(box).data.craze.folder, "//shot_craze/box_2")
        self.assertEqual(list(mine.parent.iterdir()), [mine])
        shutil.rmtree(temporary)  # as when Blender ends
        moved = (self.folder / "here").rename(self.folder / "there")
        bpy.ops.wm.open_mainfile(filepath=str(moved / "shot.blend"))
        numpy.testing.assert_array_equal(measure.world_points(bpy.data.objects["box pieces"]),
                                         points)

    def test_errors_are_shown_and_change_nothing(self):
        with self.assertRaisesRegex(RuntimeError, "select the objects"):
            bake()
        box = add_box("box", material="glas")
        with self.assertRaisesRegex(RuntimeError, "glas.*glass"):
            bake()
        self.scene.craze.folder = "//bake"
        with self.assertRaisesRegex(RuntimeError, "save it"):
            bake()
        measure.add_on().preferences.program = str(TOP / "none")
        self.addCleanup(measure.add_on().preferences.property_unset, "program")
        with self.assertRaisesRegex(RuntimeError, "none is not a program"):
            bake()
        self.assertEqual((self.scene.objects[:], box.hide_render), ([box], False))


measure.run_cases()
