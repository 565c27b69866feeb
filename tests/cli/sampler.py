"""A slab whose top is a row of swatches, each with another kind of look, as glTF and as OBJ."""
import base64
import json
import struct
import zlib

import numpy as np

SIDE, HEIGHT = 0.1, 0.02  # of a swatch, and of the slab
SCENE = """[scene]
frames = 2
gravity = 0 0 0
floor = none
fps = 100000
[body slab]
model = {model}
material = stone
solver = shatter
tets = 400
pieces = 12
debris = 0
break_frame = 2
"""
PLACED = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {
    "offset": [0.2, 0.1], "rotation": 0.5, "scale": [1.5, 0.8]}}}
SWATCHES = {
    "vertices": {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1], "metallicFactor": 0,
                                          "roughnessFactor": 0.5}},
    "placed": {"pbrMetallicRoughness": {"baseColorTexture": PLACED, "metallicFactor": 0}},
    "mirrored": {"pbrMetallicRoughness": {
        "baseColorTexture": {**PLACED, "index": 1}, "baseColorFactor": [0.5, 0.5, 0.5, 1],
        "metallicFactor": 0}},
    "worn": {"occlusionTexture": {"index": 3}, "pbrMetallicRoughness": {
        "metallicRoughnessTexture": {"index": 3}, "metallicFactor": 0.9, "roughnessFactor": 0.7}},
    "lace": {"alphaMode": "MASK", "alphaCutoff": 0.4, "pbrMetallicRoughness": {
        "baseColorTexture": {"index": 0}, "metallicFactor": 0}},
    "ghost": {"alphaMode": "BLEND", "emissiveFactor": [1, 1, 1],
              "emissiveTexture": {"index": 0},
              "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
              "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.6], "metallicFactor": 0}},
    "glass": {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.1}, "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 0.8,
                                       "transmissionTexture": {"index": 3}},
        "KHR_materials_ior": {"ior": 1.33},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 0.5,
                                 "attenuationColor": [0.5, 1, 1]}}, "doubleSided": True},
    "dented": {"normalTexture": {"index": 2}, "pbrMetallicRoughness": {"metallicFactor": 0}},
    "gold": {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.7, 0.2, 1], "roughnessFactor": 0.3}},
}
TILES = {1001: (255, 0, 0), 1002: (0, 255, 0), 1012: (0, 0, 255)}


def png_file(width, height, depth, kind, rows, palette=b""):
    def chunk(tag, data):
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, 0))
            + (chunk(b"PLTE", palette) if palette else b"")
            + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b""))


def png(texels):
    """Of rows of RGB or RGBA bytes."""
    height, width, channels = np.shape(texels)
    return png_file(width, height, 8, {3: 2, 4: 6}[channels],
                    b"".join(b"\0" + row.tobytes() for row in np.uint8(texels)))


def waves():
    """Smooth, also where it repeats, and another in each channel."""
    v, u = (np.mgrid[:32, :32] + 0.5) * 2 * np.pi / 32
    return 128 + 110 * np.stack([np.sin(u), np.sin(v), np.cos(u + v), np.cos(u)], -1)


def dents():
    slopes = np.dstack([(waves()[..., :2] - 128) / 250, np.ones((32, 32))])
    return 127.5 + 127.5 * slopes / np.linalg.norm(slopes, axis=2, keepdims=True)


def quads(count):
    """Anticlockwise from outside: the top of each swatch, and then all the rest."""
    tops, rest = [], []
    for i in range(count):
        a, b = i * SIDE, (i + 1) * SIDE
        tops.append([(a, HEIGHT, SIDE), (b, HEIGHT, SIDE), (b, HEIGHT, 0), (a, HEIGHT, 0)])
        rest += [[(a, 0, 0), (b, 0, 0), (b, 0, SIDE), (a, 0, SIDE)],
                 [(a, 0, SIDE), (b, 0, SIDE), (b, HEIGHT, SIDE), (a, HEIGHT, SIDE)],
                 [(a, 0, 0), (a, HEIGHT, 0), (b, HEIGHT, 0), (b, 0, 0)]]
    end = [(0, 0, 0), (0, 0, SIDE), (0, HEIGHT, SIDE), (0, HEIGHT, 0)]
    return tops, rest + [end, [(count * SIDE, y, z) for _, y, z in end[::-1]]]


def second_uv(points):
    """With V up. Like the colours it is linear, so it is known at any point."""
    return np.stack([points[..., 0] / SIDE * 1.1, 0.3 + points[..., 2] / SIDE * 1.4], -1)


def first_color(points):
    x, z = points[..., 0] / SIDE / len(SWATCHES), points[..., 2] / SIDE
    return np.stack([1 - 0.8 * z, 0.2 + 0.8 * z, 1 - 0.5 * x, 1 + 0 * x], -1)


def second_color(points):
    return first_color(points)[..., [2, 0, 1, 3]]


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def write_gltf(path):
    data, accessors, views = bytearray(), [], []

    def store(values):
        values = np.float32(values)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        accessors.append({"bufferView": len(views) - 1, "componentType": 5126, "count": len(values),
                          "type": f"VEC{values.shape[1]}", "min": values.min(0).tolist(),
                          "max": values.max(0).tolist()})
        data.extend(values.tobytes())
        return len(accessors) - 1

    def primitive(faces, material):
        corners = np.array(faces)[:, [0, 1, 2, 0, 2, 3]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        points = corners.reshape(-1, 3)
        return {"material": material, "attributes": {
            "POSITION": store(points),
            "NORMAL": store(np.sign(normals).repeat(6, 0)),
            "TEXCOORD_0": store(points[:, [0, 2]] / SIDE),
            "TEXCOORD_1": store(second_uv(points) * [1, -1] + [0, 1]),
            "COLOR_0": store(first_color(points)), "COLOR_1": store(second_color(points))}}

    images = {"waves.png": waves(), "dents.png": dents(), "wear.png": 255 - waves()}
    tops, rest = quads(len(SWATCHES))
    primitives = [primitive([top], i) for i, top in enumerate(tops)] + [primitive(rest, 0)]
    path.write_text(json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}], "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(data), "uri": data_uri(data)}],
        "materials": [{"name": name, **values} for name, values in SWATCHES.items()],
        "images": [{"uri": name} for name in images],
        "samplers": [{"wrapS": 33648, "wrapT": 33071}],
        "textures": [{"source": 0}, {"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}]}))
    for name, texels in images.items():
        path.with_name(name).write_bytes(png(texels))


def write_tiled_obj(path):
    """Each of two swatches covers two UDIM tiles, of which one is missing. The tops are a group."""
    tops, rest = quads(2)
    lines = [f"mtllib {path.stem}.mtl", "usemtl tiled"]
    for groups, faces in (("body lid", tops), ("body", rest)):
        lines.append(f"g {groups}")
        for face in faces:
            for x, y, z in face:
                lines += [f"v {x} {y} {z}", f"vt {x / SIDE} {2 - 2 * z / SIDE}"]
            lines.append("f -4/-4 -3/-3 -2/-2 -1/-1")
    path.write_text("\n".join(lines) + "\n")
    path.with_suffix(".mtl").write_text("newmtl tiled\nKd 1 1 1\nmap_Kd skin.<UDIM>.png\n")
    for tile, color in TILES.items():
        path.with_name(f"skin.{tile}.png").write_bytes(png([[color] * 2] * 2))
