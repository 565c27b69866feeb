"""An object as the viewport shows it: with its modifiers and instances, on each frame."""
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Optional

import bpy
import numpy
from mathutils import Matrix

from .frames import Array
from .program import CrazeError

# Points that differ by less than this share of an object's size are in the same place.
SAME_PLACE = 1e-5


def gather(items: Any, name: str, width: int, kind: Any = numpy.float32) -> Array:
    values = numpy.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def transformed(points: Array, matrix: Matrix) -> Array:
    rows = numpy.array(matrix)
    return numpy.asarray(points @ rows[:3, :3].T + rows[:3, 3])


def slots_of(evaluated: Any) -> list[Any]:
    return [slot.material and slot.material.original for slot in evaluated.material_slots] or [None]


def meshes_of(thing: Any) -> Iterator[tuple[Any, Any, Matrix]]:
    """Each mesh that it shows, with its object and its place in `thing`, until the next."""
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated, instanced = thing.evaluated_get(graph), False
    if evaluated.is_instancer or thing.modifiers:
        undo = evaluated.matrix_world.inverted_safe()
        for each in graph.object_instances:
            if each.is_instance and each.parent.original == thing and each.object.type == "MESH":
                instanced = True
                yield each.object.data, each.object, undo @ each.matrix_world
    # Text and curves list their own surface among their instances.
    hidden = not thing.show_instancer_for_viewport and (
        thing.instance_type != "NONE" or thing.particle_systems)
    if thing.type == "EMPTY" or instanced and (hidden or thing.type != "MESH"):
        return
    mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
    try:
        if mesh:
            yield mesh, evaluated, Matrix()
    finally:
        evaluated.to_mesh_clear()


def points_of(thing: Any) -> Array:
    return numpy.concatenate([numpy.empty((0, 3))] + [
        transformed(gather(mesh.vertices, "co", 3), place)
        for mesh, _, place in meshes_of(thing) if mesh.polygons])


def color_order(mesh: Any, slots: list[Any]) -> list[str]:
    """craze multiplies by the first, so that is one which shows, or else a white one."""
    names = mesh.color_attributes.keys()
    if not names:
        return []
    usual = names[min(max(mesh.color_attributes.render_color_index, 0), len(names) - 1)]
    shown = [node.attribute_name if node.type == "ATTRIBUTE" else node.layer_name or usual
             for material in slots if material and material.node_tree
             for node in material.node_tree.nodes if node.type in ("VERTEX_COLOR", "ATTRIBUTE")]
    first = next((name for name in shown if name in names), "" if all(slots) else usual)
    return [first, *(name for name in names if name != first)]


def face_groups(mesh: Any, groups: list[str]) -> list[tuple[str, ...]]:
    """Of each polygon: the vertex groups in which all its vertices have some weight."""
    if not groups:
        return [()] * len(mesh.polygons)
    own = [{each.group for each in vertex.groups if each.weight > 0 and each.group < len(groups)}
           for vertex in mesh.vertices]
    shared = (set.intersection(*(own[k] for k in face.vertices)) for face in mesh.polygons)
    return [tuple(groups[k] for k in sorted(numbers)) for numbers in shared]


def corner_normals(mesh: Any) -> Array:
    if bpy.app.version >= (4, 1):
        return gather(mesh.corner_normals, "vector", 3)
    mesh.calc_normals_split()
    return gather(mesh.loops, "normal", 3)


@dataclass
class Part:
    """One mesh, in its object's coordinates. UVs, colours and strengths are by corner."""
    points: Array
    corner_points: Array
    normals: Array
    uvs: dict[str, Array]
    colors: dict[str, Array]
    strengths: Optional[Array]  # as colours
    triangles: Array  # of corners
    slots: list[Any]
    face_slots: Array
    face_groups: list[tuple[str, ...]]


def read_part(mesh: Any, owner: Any, place: Matrix, paint: str) -> Part:
    """`paint` names a colour attribute, in which black is weak, or a group of what is weak."""
    slots, groups = slots_of(owner), owner.vertex_groups.keys()
    points = gather(mesh.loops, "vertex_index", 1, numpy.int32).ravel()
    colors = {}
    for name in color_order(mesh, slots):
        attribute = mesh.color_attributes.get(name)
        values = gather(attribute.data, "color", 4) if attribute else numpy.ones((len(points), 4))
        colors[name] = values[points] if attribute and attribute.domain == "POINT" else values
    strengths = colors.get(paint) if paint else None
    if strengths is None and paint in groups:
        number = groups.index(paint)
        weights = numpy.array([sum(each.weight for each in vertex.groups if each.group == number)
                               for vertex in mesh.vertices])
        # craze reads colours as the eye sees them.
        strengths = ((1 - weights) ** 2.2)[points, None] ** [1, 1, 1, 0]
    layers = sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)
    uvs = {layer.name: gather(layer.data, "uv", 2) for layer in layers}
    normals = corner_normals(mesh) @ numpy.array(place.to_3x3().inverted_safe())
    mesh.calc_loop_triangles()
    triangles = gather(mesh.loop_triangles, "loops", 3, numpy.int32)
    memberships = face_groups(mesh, groups)
    return Part(
        transformed(gather(mesh.vertices, "co", 3), place), points, normals, uvs, colors, strengths,
        triangles[:, ::-1] if place.is_negative else triangles, slots,
        gather(mesh.loop_triangles, "material_index", 1, numpy.int32).ravel().clip(
            0, len(slots) - 1),
        [memberships[k] for k in gather(mesh.loop_triangles, "polygon_index", 1, numpy.int32).flat])


def parts_of(thing: Any, paint: str = "") -> list[Part]:
    parts = [read_part(mesh, owner, place, paint)
             for mesh, owner, place in meshes_of(thing) if mesh.polygons]
    if not parts:
        raise CrazeError(f"{thing.name} has no faces on frame {bpy.context.scene.frame_current}; "
                         "deselect it, or leave that frame out of the shot")
    if paint and all(part.strengths is None for part in parts):
        raise CrazeError(f"{thing.name} has no vertex group or colour attribute '{paint}'; choose "
                         "one as its Strength Paint, or clear that")
    return parts


@dataclass
class Take:
    """An object's place on each frame, and its points on those up to which they have changed."""
    matrices: list[Matrix]
    shapes: list[Array] = field(default_factory=list)
    remeshed: bool = False  # their number changes, so there are no shapes

    def add_frame(self, thing: Any) -> None:
        self.matrices.append(thing.matrix_world.copy())
        if not self.shapes:
            return
        points, last = points_of(thing), self.shapes[-1]
        if points.shape != last.shape:
            self.remeshed, self.shapes = True, []
        elif points.size and abs(points - last).max() > SAME_PLACE * numpy.ptp(last):
            self.shapes += [last] * (len(self.matrices) - 1 - len(self.shapes)) + [points]


def may_deform(thing: Any) -> bool:
    return bool(thing.modifiers or thing.instance_type != "NONE" or thing.type != "MESH" or
                thing.data.shape_keys or thing.data.animation_data)


def may_move(thing: Any) -> bool:
    return bool(thing.animation_data or thing.constraints or thing.parent or thing.rigid_body)


def follow(scene: Any, objects: list[Any]) -> list[Take]:
    """Plays the scene if any of them may be animated, and ends on its first frame."""
    scene.frame_set(scene.frame_start)
    takes = [Take([each.matrix_world.copy()],
                  [points_of(each)] if each.craze.animation and may_deform(each) else [])
             for each in objects]
    animated = [(each, take) for each, take in zip(objects, takes)
                if take.shapes or each.craze.animation and may_move(each)]
    for frame in range(scene.frame_start + 1, scene.frame_end + 1) if animated else ():
        scene.frame_set(frame)
        for each, take in animated:
            take.add_frame(each)
    scene.frame_set(scene.frame_start)
    return takes


@contextlib.contextmanager
def shown(objects: list[Any]) -> Iterator[None]:
    """An earlier bake has hidden its originals, and what is hidden has no instances."""
    hidden = [each for each in objects
              if each.name in bpy.context.view_layer.objects and each.hide_get()]
    for each in hidden:
        each.hide_set(False)
    try:
        yield
    finally:
        for each in hidden:
            each.hide_set(True)
