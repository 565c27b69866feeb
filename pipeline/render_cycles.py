"""Render a bake with Blender's Cycles: with motion blur, on a floor and under studio lights.

    blender -b --factory-startup -P pipeline/render_cycles.py -- out/vase -o out/render

Writes NAME_0001.png onward. Places are in metres with Y up, as in a scene file. The add-on need
not be installed. Debian's Blender has no denoiser, so the lights are broad and caustics are off:
few samples then give a clean picture.
"""
import argparse
import configparser
import math
import sys
import traceback
from pathlib import Path
from typing import Any, Optional

import bpy
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))
try:
    import blender_craze
    import numpy
    from blender_craze import materials
    from blender_craze.frames import Array, read_surface
    from blender_craze.program import CrazeError
    from blender_craze.shot import Shot, open_shot
    from craze_farm.program import Refusal, find_craze, read_range
    from cycles_room import add_room
except ImportError as missing:
    sys.exit(str(missing))

BAD_INPUT, IO_FAILURE = 3, 4  # the exit statuses of craze itself
MOST_FRAMES = 1_000_000  # as for craze export
FRAMES_FITTED = 12  # enough to find where the action is
FIELD_OF_VIEW = math.radians(32)  # across the picture
MARGIN = 1.12
# The share of the surface, furthest from the middle, that the camera may leave out. One shard
# that slid far away should not shrink the rest.
STRAY_SHARE = 0.02
FLOOR_SHADES = [(0.3, (0.05, 0.048, 0.047)), (0.7, (0.15, 0.14, 0.13))]
# Azimuth from the camera and elevation (degrees), strength, and angular size (degrees).
LIGHTS = [(-75, 38, 3.6, 14), (70, 25, 0.35, 45), (160, 28, 1.6, 22)]


def parse_resolution(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and min(int(width), int(height)) >= 4):
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 960x540")
    return int(width), int(height)


def parse_range(text: str) -> list[int]:
    try:
        spans = read_range(find_craze(), text)
    except Refusal as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    if any(span.start < 1 or span.stop > MOST_FRAMES + 1 for span in spans):
        raise argparse.ArgumentTypeError(f"'{text}' is not within frames 1 to {MOST_FRAMES}")
    return sorted({frame for span in spans for frame in span})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="render_cycles.py", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("bake", type=Path, help="a folder that craze baked or exported")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--frames", type=parse_range, metavar="RANGE", help="default: all")
    parser.add_argument("--resolution", type=parse_resolution, default=(960, 540), metavar="WxH")
    parser.add_argument("--replace", action="store_true", help="also pictures not from Cycles")
    parser.add_argument("--samples", type=int, default=96)
    parser.add_argument("--shutter", type=float, default=0.5, help="in frames; 0 gives no blur")
    parser.add_argument("--floor", type=float, metavar="Y",
                        help="height of the floor (default: the bake's, if it has one)")
    parser.add_argument("--room", action="store_true",
                        help="an oak floor by a window, in place of the studio")
    view = parser.add_argument_group("camera", "Any of these overrules the scene's [camera].")
    view.add_argument("--fit", type=parse_range, metavar="RANGE",
                      help="the frames to keep in view (default: from the first break on)")
    view.add_argument("--target", type=float, nargs=3, metavar=("X", "Y", "Z"),
                      help="look at this point (default: the middle of the action)")
    view.add_argument("--width", type=float, metavar="M",
                      help="metres across the picture at the target (default: fit the action)")
    view.add_argument("--azimuth", type=float, help="degrees from +Z towards +X (default: 30)")
    view.add_argument("--elevation", type=float, help="degrees above the horizon (default: 30)")
    parser.add_argument("--f-stop", type=float, metavar="N",
                        help="blur what lies before and behind the target (default: all is sharp)")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    if arguments.width is not None and not arguments.width > 0:
        parser.error("--width must be above 0")
    if arguments.f_stop is not None and not arguments.f_stop > 0:
        parser.error("--f-stop must be above 0")
    if arguments.samples < 1 or not arguments.shutter >= 0:
        parser.error("--samples must be at least 1, and --shutter at least 0")
    return arguments


def clear_shadow(material: Any) -> None:
    """With caustics off, light reaches the floor only through glass whose shadow is clear."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    glass = materials.principled(material)
    transmission = materials.socket(glass, "Transmission")
    if transmission.default_value == 0 and not transmission.links:
        return
    clear = nodes.new("ShaderNodeBsdfTransparent")
    tint = materials.feed(clear.inputs["Color"], "ShaderNodeVectorMath", operation="SCALE")
    share = materials.feed(tint.inputs["Scale"], "ShaderNodeMath", operation="MULTIPLY")
    color = glass.inputs["Base Color"]
    tint.inputs[0].default_value = color.default_value[:3]
    share.inputs[0].default_value, share.inputs[1].default_value = transmission.default_value, 0.85
    for source, target in ((color, tint.inputs[0]), (transmission, share.inputs[0])):
        if source.links:
            links.new(source.links[0].from_socket, target)
    mix, surface = nodes.new("ShaderNodeMixShader"), glass.outputs[0].links[0].to_socket
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Shadow Ray"], mix.inputs[0])
    links.new(glass.outputs[0], mix.inputs[1])
    links.new(clear.outputs[0], mix.inputs[2])
    links.new(mix.outputs[0], surface)


def main_debris(shot: Shot, frame: int) -> Array:
    """The corners of the fragments' faces, but for the strays."""
    surfaces = [read_surface(shot, frame, body) for body in shot.fragments]
    faces = numpy.concatenate([each.points[each.corners].reshape(-1, 3, 3)[each.fragments >= 0]
                               for each in surfaces])
    a, b, c = faces.transpose(1, 0, 2)
    areas = numpy.linalg.norm(numpy.cross(b - a, c - a), axis=1)
    middle = numpy.average(faces.mean(axis=1), axis=0, weights=areas)
    distances = numpy.linalg.norm(faces - middle, axis=2)
    order = numpy.argsort(distances[:, 0])
    last = numpy.searchsorted(areas[order].cumsum(dtype=float), (1 - STRAY_SHARE) * areas.sum())
    # The margin keeps the tips of a body that has no strays.
    return faces[distances <= 1.3 * distances[order[last], 0]]


def z_up(x: float, y: float, z: float) -> Vector:
    return Vector((x, -z, y))


def direction(azimuth: float, elevation: float) -> Vector:
    turn, rise = math.radians(azimuth), math.radians(elevation)
    return Vector((math.sin(turn) * math.cos(rise), -math.cos(turn) * math.cos(rise),
                   math.sin(rise)))


def add_object(data: bpy.types.ID, facing_from: Vector) -> bpy.types.Object:
    added = bpy.data.objects.new(data.name, data)
    added.rotation_euler = facing_from.to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(added)
    return added


def add_camera(target: Vector, arm: Vector, fit: str, angle: float) -> bpy.types.Object:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = fit
    lens.angle = angle
    lens.clip_start, lens.clip_end = arm.length / 100, arm.length * 1000
    lens.dof.focus_distance = arm.length
    camera = bpy.context.scene.camera = add_object(lens, arm)
    camera.location = target + arm
    return camera


def add_scene_camera(shot: Shot, arguments: argparse.Namespace) -> Optional[bpy.types.Object]:
    scene = configparser.ConfigParser(interpolation=None, inline_comment_prefixes="#", strict=False)
    scene.read(shot.folder / "resolved.ini", encoding="utf-8")
    if "camera" not in scene or any(getattr(arguments, name) is not None for name in
                                    ("fit", "target", "width", "azimuth", "elevation")):
        return None
    position, target = (z_up(*map(float, scene["camera"][key].split()))
                        for key in ("position", "target"))
    return add_camera(target, position - target, "VERTICAL",
                      math.radians(scene.getfloat("camera", "fov")))


def add_fitted_camera(shot: Shot, arguments: argparse.Namespace) -> bpy.types.Object:
    """It does not depend on the frames rendered, so that several machines can share a shot."""
    frames = (arguments.fit or [frame for frame in sorted(shot.files) if frame >= shot.first_break]
              or sorted(shot.files))
    chosen = {frames[round(k * (len(frames) - 1) / FRAMES_FITTED)]
              for k in range(FRAMES_FITTED + 1)}
    back = direction(*(30 if angle is None else angle
                       for angle in (arguments.azimuth, arguments.elevation)))
    to_world = numpy.array(back.to_track_quat("Z", "Y").to_matrix())
    seen = numpy.concatenate([main_debris(shot, frame) for frame in chosen]) @ to_world
    across = math.tan(FIELD_OF_VIEW / 2)
    slopes = across * numpy.array([1, arguments.resolution[1] / arguments.resolution[0]])
    target = (numpy.array(z_up(*arguments.target)) @ to_world if arguments.target
              else (seen.min(axis=0) + seen.max(axis=0)) / 2)
    arms = seen - target
    distance = (arguments.width / 2 / across if arguments.width
                else (arms[:, 2:] + MARGIN * abs(arms[:, :2]) / slopes).max())
    return add_camera(Vector(to_world @ target), back * float(distance), "HORIZONTAL",
                      FIELD_OF_VIEW)


def add_floor(height: float, camera: bpy.types.Object) -> None:
    bpy.ops.mesh.primitive_plane_add(size=camera.data.clip_end / 10,
                                     location=(camera.location.x, camera.location.y, height))
    material = materials.with_nodes(bpy.data.materials.new("floor"))
    surface = materials.principled(material)
    # Slate, mottled at every size from the picture's down, so that it gives the eye a scale.
    shades = materials.feed(surface.inputs["Base Color"], "ShaderNodeValToRGB")
    for stop, (position, color) in zip(shades.color_ramp.elements, FLOOR_SHADES):
        stop.position, stop.color = position, (*color, 1)
    noise = materials.feed(shades.inputs[0], "ShaderNodeTexNoise", noise_dimensions="2D")
    for name, value in (("Scale", 6 / camera.data.dof.focus_distance), ("Detail", 8),
                        ("Roughness", 0.82)):
        noise.inputs[name].default_value = value
    materials.feed(noise.inputs["Vector"], "ShaderNodeNewGeometry")
    materials.socket(surface, "Specular").default_value = 0  # a gloss would show glass as sparks
    bpy.context.object.data.materials.append(material)


def add_lights(camera_azimuth: float) -> None:
    for azimuth, elevation, strength, size in LIGHTS:
        light = bpy.data.lights.new("light", "SUN")
        light.energy, light.angle = strength, math.radians(size)
        add_object(light, direction(camera_azimuth + azimuth, elevation))
    world = bpy.context.scene.world = materials.with_nodes(bpy.data.worlds.new("sky"))
    # Glass shows its shape only by what it reflects, so the sky is not even: dark low, bright high.
    nodes, links = world.node_tree.nodes, world.node_tree.links
    axes, ramp = nodes.new("ShaderNodeSeparateXYZ"), nodes.new("ShaderNodeValToRGB")
    ramp.color_ramp.elements[0].color = (0.05, 0.055, 0.07, 1)
    ramp.color_ramp.elements[1].color = (0.75, 0.8, 0.88, 1)
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], axes.inputs[0])
    links.new(axes.outputs["Z"], ramp.inputs[0])
    links.new(ramp.outputs["Color"], nodes["Background"].inputs["Color"])
    world.cycles.sampling_method = "NONE"  # so smooth a sky would only take samples from the suns


def add_set(floor: Optional[float], camera: bpy.types.Object, room: bool) -> None:
    if floor is not None:
        # A hair lower, since Cycles draws black where a resting face lies exactly in the floor.
        (add_room if room else add_floor)(floor - camera.data.clip_start / 100, camera)
    elif room:
        raise CrazeError("this bake has no floor for the room to stand on; give one with --floor")
    if not room:
        add_lights(math.degrees(camera.rotation_euler.z))


def set_up_cycles(arguments: argparse.Namespace) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = arguments.samples
    scene.cycles.use_denoising = False
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False
    scene.cycles.sample_clamp_indirect = 4
    # A pile of glass is many surfaces deep, and a path that is cut short shows black.
    scene.cycles.max_bounces = scene.cycles.transmission_bounces = 32
    scene.cycles.glossy_bounces = 16
    scene.cycles.transparent_max_bounces = 64
    # Blender 4 starts with AgX, whose looks have other names.
    scene.view_settings.view_transform = "Filmic"
    scene.view_settings.look = "High Contrast"
    scene.view_settings.exposure = -0.6
    scene.render.resolution_x, scene.render.resolution_y = arguments.resolution
    scene.render.image_settings.color_mode = "RGB"
    scene.render.use_motion_blur = arguments.shutter > 0
    scene.render.motion_blur_shutter = arguments.shutter


def is_render(path: Path) -> bool:
    """Cycles notes its count of samples in each PNG."""
    return b"tEXtcycles." in path.read_bytes()


def render_frame(frame: int, path: Path) -> None:
    bpy.context.scene.frame_set(frame)
    bpy.ops.render.render()
    unfinished = path.with_name(f".{path.name}")
    bpy.data.images["Render Result"].save_render(str(unfinished))
    unfinished.replace(path)


def render_shot(arguments: argparse.Namespace) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    blender_craze.register()
    shot = open_shot(arguments.bake.resolve())
    frames = arguments.frames or sorted(shot.files)
    last = max(frames + (arguments.fit or []))
    if last > shot.length:
        raise CrazeError(f"there is no frame {last}; choose from 1 to {shot.length}")
    output = arguments.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    paths = {frame: output / f"{shot.name}_{frame:04d}.png" for frame in frames}
    for path in paths.values():
        if path.is_file() and not arguments.replace and not is_render(path):
            raise CrazeError(f"{path}: this picture is not a render, and would be replaced; move "
                             "it away, choose another folder with -o, or add --replace")

    bpy.ops.import_scene.craze(filepath=str(shot.folder))
    for material in bpy.data.materials:
        clear_shadow(material)
    camera = add_scene_camera(shot, arguments) or add_fitted_camera(shot, arguments)
    if arguments.f_stop:
        camera.data.dof.use_dof, camera.data.dof.aperture_fstop = True, arguments.f_stop
    add_set(shot.floor if arguments.floor is None else arguments.floor, camera, arguments.room)
    set_up_cycles(arguments)
    for frame, path in paths.items():
        render_frame(frame, path)


def main() -> None:
    """Blender itself would end with status 0 after an exception."""
    try:
        render_shot(parse_arguments())
    except (CrazeError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, CrazeError) else IO_FAILURE)
    except Exception:
        traceback.print_exc()
        sys.exit(1)


if __name__ == "__main__":
    main()
