"""The fine relief of crack faces: ribbed shells in glass, grains in stone, and fibres in wood."""
from typing import Any

from mathutils import Vector

from .looks import Look
from .materials import feed, socket

# Wood's streaks are this many times longer than wide, and this share of the relief's size across.
FIBRE_LENGTH, FIBRE_WIDTH = 40, 0.5
# Glass breaks in shells that are this many times the relief's size across, and this share of that
# deep. Each has about this many ribs, which are this share of its depth high.
SHELL_WIDTH, SHELL_DEPTH, RIBS, RIB_HEIGHT = 100, 0.06, 9, 0.28


def set_inputs(node: Any, **values: Any) -> Any:
    for name, value in values.items():
        node.inputs[name.replace("_", " ")].default_value = value
    return node


def place(texture: Any, size: float, fibres: Any = None) -> None:
    """Gives it the rest position in units of `size`, so that it stays on the pieces."""
    mapping = feed(texture.inputs["Vector"], "ShaderNodeMapping", vector_type="TEXTURE")
    set_inputs(mapping, Scale=(size, size, size * FIBRE_LENGTH if fibres else size))
    if fibres:
        set_inputs(mapping, Rotation=fibres.to_track_quat("Z", "Y").to_euler())
    rest = feed(mapping.inputs["Vector"], "ShaderNodeAttribute", attribute_name="rest_position")
    mapping.id_data.links.new(rest.outputs["Vector"], mapping.inputs["Vector"])


def add_noise(target: Any, size: float, fibres: Any = None) -> Any:
    noise = set_inputs(feed(target, "ShaderNodeTexNoise"), Scale=1, Detail=4, Roughness=0.6)
    place(noise, size, fibres)
    return noise


def bump(shader: Any, height: float) -> Any:
    """Returns the input for the heights, which run from 0 to 1."""
    node = feed(shader.inputs["Normal"], "ShaderNodeBump")
    return set_inputs(node, Distance=height).inputs["Height"]


def mottle(shader: Any, low: float, high: float, contrast: float) -> Any:
    """Returns the input whose values, from `low` to `high`, darken and lighten the colour."""
    color = socket(shader, "Base Color")
    product = feed(color, "ShaderNodeVectorMath", operation="SCALE")
    product.inputs[0].default_value = color.default_value[:3]
    shade = feed(product.inputs["Scale"], "ShaderNodeMapRange")
    for given, value in zip(shade.inputs[1:], (low, high, 1 - contrast, 1 + contrast / 8)):
        given.default_value = value
    return shade.inputs[0]


def add_shells(shader: Any, size: float, metres_a_unit: float) -> None:
    """Each is a bowl with uneven ribs around its centre."""
    width = SHELL_WIDTH * size
    height = feed(bump(shader, SHELL_DEPTH * width / metres_a_unit), "ShaderNodeMath",
                  operation="MULTIPLY_ADD")
    height.inputs[1].default_value = RIB_HEIGHT
    ribs = feed(height.inputs[0], "ShaderNodeTexNoise", noise_dimensions="1D")
    centres = feed(set_inputs(ribs, Scale=RIBS, Detail=1).inputs["W"], "ShaderNodeTexVoronoi")
    place(set_inputs(centres, Scale=1), width)
    bowl = feed(height.inputs[2], "ShaderNodeMath", operation="POWER")
    bowl.inputs[1].default_value = 2
    bowl.id_data.links.new(centres.outputs["Distance"], bowl.inputs[0])


def add_grains(shader: Any, size: float, roughness: float, metres_a_unit: float) -> None:
    add_noise(bump(shader, (0.25 + 0.5 * roughness) * size / metres_a_unit), size)
    shade = mottle(shader, 0.15, 0.6, min(0.6 * roughness, 0.7))
    cells = set_inputs(feed(shade, "ShaderNodeTexVoronoi"), Scale=1)
    cells.id_data.links.new(cells.outputs["Color"], shade)
    # Straight borders would look like a mosaic.
    moved = feed(cells.inputs["Vector"], "ShaderNodeVectorMath", operation="ADD")
    warp = add_noise(moved.inputs[1], size)
    moved.id_data.links.new(warp.outputs["Color"], moved.inputs[1])
    moved.id_data.links.new(warp.inputs["Vector"].links[0].from_socket, moved.inputs[0])


def add_fibres(shader: Any, size: float, fibres: Any, metres_a_unit: float) -> None:
    width = FIBRE_WIDTH * size
    streaks = add_noise(bump(shader, width / metres_a_unit), width, fibres)
    streaks.id_data.links.new(streaks.outputs[0], mottle(shader, 0.3, 0.6, 0.45))


def add_relief(shader: Any, look: Look, metres_a_unit: float) -> None:
    size, roughness, (x, y, z) = (look["relief"][key] for key in ("size", "roughness", "fibres"))
    if x or y or z:
        add_fibres(shader, size, Vector((x, -z, y)), metres_a_unit)
    elif look["transmission"] > 0 or roughness == 0:
        add_shells(shader, size, metres_a_unit)
    else:
        add_grains(shader, size, roughness, metres_a_unit)
