"""A set for render_cycles.py: a worn oak floor, a wall with a skirting board, and a sunny window.

Its boards have their true size, which gives the eye a scale. The textures are made here as images,
since Cycles looks those up several times faster than it computes noise.
"""
import math
from typing import Any

import bpy
import numpy
from blender_craze import materials
from blender_craze.frames import Array
from mathutils import Matrix, Vector

PIXELS, BOARDS = 2048, 16
TILE = 1.44  # metres, after which the floor repeats
RING_SPACING = 0.0028
EARLY_WOOD, LATE_WOOD = (0.30, 0.155, 0.062), (0.13, 0.055, 0.02)
BOARD_ANGLE = math.radians(58)  # against the wall
SKY, SUN, SUN_SPREAD = (15, 16.5, 19), (2.1, 1.9, 1.55), math.radians(2)
ROOM_SHADES = [(0.3, (0.06, 0.055, 0.05)), (0.85, (0.85, 0.88, 0.92))]
# These are in distances of the camera from its target.
WALL_DISTANCE, WINDOW, PANE = 1.1, (-1.0, -0.85, 0.9), (0.9, 0.5)
BAR_PLACE, BAR_WIDTH = -0.19, 0.05


def noise(random: Any, along: float, across: float) -> Array:
    """It repeats with the tile, has a deviation of 1, and is smooth over these lengths."""
    waves = (numpy.fft.fftfreq(PIXELS, TILE / PIXELS)[:, None] * across,
             numpy.fft.rfftfreq(PIXELS, TILE / PIXELS) * along)
    field = numpy.fft.irfft2(numpy.fft.rfft2(random.standard_normal((PIXELS, PIXELS)))
                             * numpy.exp(-4 * (waves[0] ** 2 + waves[1] ** 2)))
    return field / field.std()


def oak() -> tuple[Array, Array, Array]:
    """The colour, the roughness and the height in metres. The boards lie along the rows."""
    random = numpy.random.default_rng(5)
    across, along = numpy.mgrid[:PIXELS, :PIXELS] * TILE / PIXELS
    width = TILE / BOARDS
    row = (across / width).astype(int)
    along = (along + random.uniform(0, TILE, BOARDS)[row]) % TILE
    across %= width
    depth, pith, taper, tone = random.uniform((0.02, -0.03, -0.03, 0.7), (0.1, 0.12, 0.03, 1.25),
                                              (BOARDS, 4))[row].transpose(2, 0, 1)
    # Each board is a slanting cut through the rings of a trunk.
    radius = (numpy.hypot(depth + taper * along, across - pith)
              + 0.0016 * noise(random, 0.3, 0.04) + 0.0002 * noise(random, 0.02, 0.003))
    rings = ((radius / RING_SPACING + 0.6 * numpy.sin(radius * 410)) % 1) ** 3
    pores = numpy.clip(noise(random, 0.012, 0.0005) + 1.6 * rings - 1.2, 0, 1)
    dark = numpy.clip(0.2 + 0.35 * rings + 0.45 * pores + 0.13 * noise(random, 0.25, 0.006), 0, 1)
    wear = noise(random, 0.09, 0.06)
    edge = numpy.minimum(numpy.minimum(across, width - across), numpy.minimum(along, TILE - along))
    gap = numpy.exp(-(edge / 0.0011) ** 2)
    color = (EARLY_WOOD + dark[..., None] * numpy.subtract(LATE_WOOD, EARLY_WOOD)) * (
        tone * (1 + 0.07 * wear) * (1 - 0.93 * gap))[..., None]
    roughness = 0.27 + 0.025 * wear + 0.012 * noise(random, 0.004, 0.004) + 0.15 * pores + 0.5 * gap
    return color, roughness, -4e-4 * gap - 3e-5 * pores + 4e-5 * noise(random, 0.15, 0.03)


def add_image(target: Any, values: Array) -> None:
    image = bpy.data.images.new("oak", PIXELS, PIXELS, float_buffer=True, is_data=True)
    pixels = numpy.ones((PIXELS, PIXELS, 4), numpy.float32)
    pixels[..., :3] = values.reshape(PIXELS, PIXELS, -1)
    image.pixels.foreach_set(pixels.ravel())
    materials.feed(target, "ShaderNodeTexImage", image=image)


def add_surface(name: str, color: tuple[float, float, float], roughness: float) -> Any:
    """Gives the active object a material, and returns its shader."""
    material = materials.with_nodes(bpy.data.materials.new(name))
    bpy.context.object.data.materials.append(material)
    shader = materials.principled(material)
    shader.inputs["Base Color"].default_value = *color, 1
    shader.inputs["Roughness"].default_value = roughness
    return shader


def add_boards(place: Matrix, size: float) -> None:
    bpy.ops.mesh.primitive_plane_add(size=size)
    bpy.context.object.matrix_world = place @ Matrix.Rotation(BOARD_ANGLE, 4, "Z")
    for corner in bpy.context.object.data.uv_layers[0].data:
        corner.uv = (corner.uv - Vector((0.5, 0.5))) * size / TILE
    shader = add_surface("oak", EARLY_WOOD, 0)
    color, roughness, height = oak()
    rise_across, rise_along = numpy.gradient(height, TILE / PIXELS)
    add_image(shader.inputs["Base Color"], color)
    add_image(shader.inputs["Roughness"], roughness)
    add_image(materials.feed(shader.inputs["Normal"], "ShaderNodeNormalMap").inputs["Color"],
              0.5 + numpy.dstack([-rise_along, -rise_across, numpy.ones_like(height)]) / 2)


def add_wall(place: Matrix, size: float, reach: float) -> None:
    for name, height, depth, color, roughness in (
            ("wall", 2 * reach, 0.02, (0.12, 0.15, 0.15), 0.9),
            ("skirting", 0.09, 0.05, (0.72, 0.7, 0.65), 0.35)):
        bpy.ops.mesh.primitive_cube_add(size=1)
        bpy.context.object.matrix_world = place @ Matrix.LocRotScale(
            (0, WALL_DISTANCE * reach, height / 2 + 0.003), None, (size, depth, height))
        add_surface(name, color, roughness)


def add_window(place: Matrix, reach: float) -> None:
    """Sky and sun shine through it along -Z. Its bar is to one side of the target."""
    place = place @ Matrix.Translation((BAR_PLACE * reach, 0, 0))
    for radiance, spread in ((SKY, math.pi), (SUN, SUN_SPREAD)):
        light = bpy.data.lights.new("window", "AREA")
        light.shape, light.spread = "RECTANGLE", spread
        light.size, light.size_y = (side * reach for side in PANE)
        light.energy = 4 * light.size * light.size_y * max(radiance)
        light.color = [part / max(radiance) for part in radiance]
        lamp = bpy.data.objects.new(light.name, light)
        lamp.matrix_world = place
        bpy.context.scene.collection.objects.link(lamp)
    bpy.ops.mesh.primitive_plane_add(size=reach)
    bpy.context.object.matrix_world = place @ Matrix.LocRotScale(
        (0, 0, -0.01 * reach), None, (BAR_WIDTH, PANE[1], 1))
    add_surface("bar", (0, 0, 0), 1)


def add_surroundings() -> None:
    """Patches of light and shade, which stand for the rest of the room in reflections."""
    world = bpy.context.scene.world = materials.with_nodes(bpy.data.worlds.new("room"))
    shades = materials.feed(world.node_tree.nodes["Background"].inputs["Color"],
                            "ShaderNodeValToRGB")
    for stop, (position, color) in zip(shades.color_ramp.elements, ROOM_SHADES):
        stop.position, stop.color = position, (*color, 1)
    patches = materials.feed(shades.inputs[0], "ShaderNodeTexVoronoi", distance="CHEBYCHEV")
    patches.inputs["Scale"].default_value = 2.2
    world.node_tree.links.new(patches.outputs["Color"], shades.inputs[0])
    world.cycles.sampling_method = "NONE"


def add_room(floor: float, camera: bpy.types.Object) -> None:
    reach = camera.data.dof.focus_distance
    target = camera.location + reach * (camera.rotation_euler.to_matrix() @ Vector((0, 0, -1)))
    place = (Matrix.Translation((target.x, target.y, floor))
             @ Matrix.Rotation(camera.rotation_euler.z, 4, "Z"))
    add_boards(place, 20 * reach)
    add_wall(place @ Matrix.Rotation(-0.2, 4, "Z"), 20 * reach, reach)
    way = place.to_3x3() @ Vector(WINDOW) * reach
    add_window(Matrix.LocRotScale(target + way, way.to_track_quat("Z", "Y"), None), reach)
    add_surroundings()
