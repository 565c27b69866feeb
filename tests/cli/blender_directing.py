"""Runs inside Blender for test_blender.py: animation, instances and effects reach the bake."""
import bpy
import numpy
from mathutils import Matrix

import blender_measure as measure
from blender_boxes import BakingCase, add_box, bake, pieces_of


def add_empty(name, location, size=0.1):
    empty = bpy.data.objects.new(name, None)
    empty.location, empty.empty_display_size = location, size
    bpy.context.scene.collection.objects.link(empty)
    return empty


def collect(*objects):
    collection = bpy.data.collections.new("some")
    for each in objects:
        collection.objects.link(each)
    return collection


def key(owner, name, values):
    """They run evenly from one to the next."""
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    animation = owner.id_data.animation_data
    holder = (animation.action if bpy.app.version < (4, 4)
              else animation.action.layers[0].strips[0].channelbag(animation.action_slot))
    for curve in holder.fcurves:
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"


class Directing(BakingCase):
    def setUp(self):
        super().setUp()
        self.scene.use_gravity = False

    def centre_on(self, frame, source):
        return self.points_on(frame, pieces_of(source)).mean(axis=0)

    def fragments_on(self, frame, source):
        self.scene.frame_set(frame)
        return len({each for each in measure.attribute(pieces_of(source), "fragment_id")
                    if each >= 0})

    def test_a_keyed_object_is_thrown_or_carried_on(self):
        self.scene.unit_settings.scale_length = 0.5
        boxes = [add_box(name, (0.1, 0.2, 0.3), release=name) for name in ("contact", "never")]
        still = add_box("still", animation=False)
        for y, box in enumerate([*boxes, still]):
            key(box, "location", {11: (0, y, 1), 13: (0.2, y, 1)})
            key(box, "rotation_euler", {11: (0.3, 1, 0), 13: (0.3, 1, y)})
        held = self.points_on(13, boxes[1])
        bake()
        numpy.testing.assert_allclose(self.centre_on(16, boxes[0]), (0.5, 0, 1), atol=1e-3)
        self.assertLess(measure.distance_between(self.points_on(16, pieces_of(boxes[1])), held),
                        1e-4)
        numpy.testing.assert_allclose(self.centre_on(16, still), (0, 2, 1), atol=1e-4)

    def test_a_collider_that_is_remeshed_on_each_frame_pushes(self):
        blob = add_box("blob", (0.4, 0.4, 0.4), solver="static")
        key(blob, "location", {11: (0, 0, 1), 16: (0.25, 0, 1)})
        key(blob.modifiers.new("remesh", "REMESH"), "voxel_size", {11: 0.05, 16: 0.03})
        pushed = add_box("pushed", location=(0.3, 0, 1))
        bake()
        self.assertGreater(self.points_on(16, pieces_of(pushed))[:, 0].min(), 0.44)

    def test_shape_keys_and_scale_deform_a_body_and_a_collider(self):
        morphing = add_box("morphing", location=(0, 2, 1), release="never")
        morphing.shape_key_add()
        long = morphing.shape_key_add()
        long.data[0].co.x -= 0.2
        key(long, "value", {12: 0, 14: 1})
        growing = add_box("growing", (0.4, 0.4, 0.4), solver="static")
        key(growing, "scale", {11: (1, 1, 1), 16: (2, 1, 1)})
        pushed = add_box("pushed", location=(0.3, 0, 1))
        shapes = {frame: self.points_on(frame, morphing) for frame in (12, 13, 16)}
        bake()
        for frame, points in shapes.items():
            self.assertLess(measure.distance_between(self.points_on(frame, pieces_of(morphing)),
                                                     points), 1e-4)
        self.assertGreater(self.centre_on(16, pushed)[0], 0.44)

    def test_geometry_nodes_instances_are_baked_and_baked_again(self):
        box = add_box("box", (1, 1, 1), (0, 0, 2))
        tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            if bpy.app.version < (4, 0):
                getattr(tree, f"{side.lower()}s").new("NodeSocketGeometry", "Geometry")
            else:
                tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        first, cube, scatter, last = map(tree.nodes.new, (
            "NodeGroupInput", "GeometryNodeMeshCube", "GeometryNodeInstanceOnPoints",
            "NodeGroupOutput"))
        cube.inputs["Size"].default_value = (0.2, 0.2, 0.2)
        for source, target in ((first, scatter.inputs["Points"]),
                               (cube, scatter.inputs["Instance"]), (scatter, last.inputs[0])):
            tree.links.new(source.outputs[0], target)
        box.modifiers.new("scatter", "NODES").node_group = tree
        for _ in range(2):
            bake()
            points = self.points_on(11, pieces_of(box))
            numpy.testing.assert_allclose(abs(abs(points - (0, 0, 2)) - 0.5), [[0.1] * 3] * 64,
                                          atol=1e-5)

    def test_a_blast_empty_and_force_fields_move_things(self):
        blown, swept = add_box("blown", location=(1, 0, 1)), add_box("swept", location=(0, 9, 1))
        blast = add_empty("blast", (0, 0, 1), size=3).craze
        blast.is_blast = blast.blast_limited = True
        blast.blast_frame, blast.blast_speed = 14, 10
        bpy.ops.object.effector_add(type="WIND", location=(0, 9, 1))
        field = bpy.context.object.field
        field.strength, field.use_max_distance, field.distance_max = 10, True, 2
        bake()
        self.assertAlmostEqual(self.centre_on(13, blown)[0], 1, places=4)
        self.assertAlmostEqual(self.centre_on(16, blown)[0], 2, delta=0.1)
        numpy.testing.assert_allclose(self.centre_on(16, swept), (0, 9, 1.2), atol=0.01)

    def test_a_body_crumbles_keeps_its_cracks_and_is_retimed(self):
        box = add_box("box", (0.6, 0.1, 0.1), solver="fem", tets=500, pieces=5, debris=0,
                      crumble_from=add_empty("from", (-0.3, 0, 1)),
                      crumble_to=add_empty("to", (0.3, 0, 1)), crumble_start=13, crumble_end=15)
        bake()
        self.assertEqual([self.fragments_on(frame, box) for frame in (13, 16)], [1, 5])
        rest = measure.attribute(pieces_of(box), "rest_position")
        bpy.context.view_layer.objects.active = pieces_of(box)
        bpy.ops.craze.keep_cracks()
        box.craze.crumble_from = box.craze.crumble_to = None
        box.craze.break_frame, box.craze.velocity, self.scene.craze.seed = 12, (0, 5, 0), 2
        bake()
        self.scene.frame_set(16)
        numpy.testing.assert_allclose(measure.attribute(pieces_of(box), "rest_position"), rest,
                                      atol=1e-5)
        bpy.context.view_layer.objects.active = pieces_of(box)
        bpy.ops.craze.retime(speed="2:1,3:0.1")
        self.scene.frame_set(20)
        self.assertAlmostEqual(measure.attribute(pieces_of(box), "velocity")[:, 1].mean(), 0.5,
                               delta=0.1)

    def test_weight_paint_an_image_and_a_zone_each_lead_the_crack(self):
        for setting in ("strength_paint", "strength_image", "weak_zones"):
            with self.subTest(setting):
                self.setUp()
                bpy.ops.mesh.primitive_grid_add(x_subdivisions=30, y_subdivisions=1, size=1)
                bar = bpy.context.object
                bar.data.transform(Matrix.Diagonal((0.6, 0.06, 1, 1)))
                bar.location.z, bar.rotation_euler.y = 0.113, -0.17
                settings = bar.craze
                settings.thickness, settings.tets, settings.debris = 0.06, 1500, 0
                settings.velocity, settings.more = (0, 0, -1.5), "min_piece = 0.1"
                bar.vertex_groups.new(name="weak").add(
                    [each.index for each in bar.data.vertices if abs(each.co.x - 0.1) < 0.001], 1,
                    "REPLACE")
                image = bpy.data.images.new("line", 30, 1)
                image.pixels = [value for x in range(30) for value in [float(x != 20)] * 3 + [1]]
                blade = add_box("blade", (0.005, 1, 1), (0.1, 0, 0.1), solver="static")
                blade.hide_set(True)
                setattr(settings, setting, {"strength_paint": "weak", "strength_image": image,
                                            "weak_zones": collect(blade)}[setting])
                bake()
                self.assertEqual(self.fragments_on(12, bar), 2)
                result = pieces_of(bar)
                on_crack = [face.vertices[0] for face, crack in
                            zip(result.data.polygons, measure.attribute(result, "crack")) if crack]
                self.assertAlmostEqual(numpy.median(
                    measure.attribute(result, "rest_position")[on_crack, 0]), 0.1, delta=0.025)
                self.assertFalse(result.data.color_attributes)

    def test_a_hand_and_a_bond_hold(self):
        self.scene.use_gravity = True
        held = add_box("held", hands=collect(add_empty("hand", (0, 0, 1))))
        key(held, "location", {11: (0, 0, 1), 13: (0, 0, 1.5)})
        wall = add_box("wall", (0.1, 1, 1), (0, 3, 1), solver="static")
        glued = add_box("glued", location=(0.1, 3, 1), bond_to=collect(wall), bond_material="glue")
        bake()
        numpy.testing.assert_allclose([self.centre_on(16, held), self.centre_on(16, glued)],
                                      [(0, 0, 1.5), (0.1, 3, 1)], atol=1e-3)

    def test_bars_come_and_go_with_their_slab(self):
        slab = add_box("slab", (1, 0.6, 0.15), solver="fem", material="concrete", tets=300,
                       rebar=0.2)
        self.scene.frame_end = 12
        for names in (["slab", "slab pieces", "slab rebar"], ["slab", "slab pieces"]):
            bake()
            self.assertEqual((sorted(self.scene.objects.keys()), slab.hide_render), (names, True))
            slab.craze.rebar = 0

    def test_a_tempered_pane_on_a_film_comes_back_with_it(self):
        add_box("pane", (0.15, 0.15, 0.005), solver="fem", material="glass", tets=300,
                prestress=0.6, laminate=True, break_frame=12)
        self.scene.frame_end = 13
        bake()
        self.assertEqual(sorted(self.scene.objects.keys()), ["pane", "pane film", "pane pieces"])


measure.run_cases()
