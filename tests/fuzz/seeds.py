"""First inputs and dictionaries for the fuzz targets, made from the project's own files."""
import base64
import contextlib
import gzip
import io
import json
import re
import struct
import subprocess
import zipfile
from pathlib import Path

import meshio

ROOT = Path(__file__).resolve().parents[2]

# The words in the strings of these sources are each target's dictionary.
SOURCES = {"scene": ["src/scene/*.c"],
           "import": ["src/reader/*.c", "src/import/*.c", "src/base/scan.c",
                      "third_party/cgltf/cgltf.h"],
           "meshfile": ["src/meshfile/*.c", "src/base/scan.c"],
           "cache": ["src/cache/format.h"],
           "ranges": ["src/base/range.c"]}
EDGE_NUMBERS = ["-1", "2147483647", "4294967296", "1e308", "1e-320", "1e39", "nan", "inf"]

SMALL_SHOT = "[scene]\nframes = 3\n[body box]\nshape = %s\ndimensions = 0.1 0.1 0.1\n%s\n"
SMALL_BODIES = [("box", "solver = rigid\ndrop = 0.01\nspin = 90 0 20"),
                ("box", "solver = rigid\ndrop = 0\n[camera]\nposition = 1 1 1\ntarget = 0 0 0"),
                ("box", "tets = 20\nroughness = 0\npieces = 2\nbreak_frame = 2\ndrop = 0\n"
                        "debris = 0.04"),
                ("box", "tets = 20\nmaterial = rubber\ndrop = 0"),
                ("sheet", "solver = cloth\ncells = 4\ndrop = 0.01")]
CRACKING_PANE = ("[scene]\nfps = 50000\nframes = 3\n[body pane]\nshape = box\ndrop = 1\n"
                 "dimensions = 0.1 0.1 0.004\nmaterial = glass\ntets = 100\ndebris = 0\n"
                 "pieces = 2\nbreak_frame = 2\n")

# What the examples and other programs do not write. In a short input, more changes hit the mark.
BOX = "[body b]\nshape=box\ndimensions=1 1 1\n"
SHORT_SCENES = [BOX + "material=m\n[material m]\ndensity=900\nyoung=1e9\ntensile_strength=900",
                BOX + "material=m\n[material m]\ndensity=9\nlambda=1\nmu=1e3\nphi=1\npsi=1",
                BOX + "solver=static\nkey.1=0 0 0 0 900 0\nkey.5=(1, 2, 3)",
                BOX + "[bond b]\nbodies=b, floor\nmaterial=glue",
                BOX + "[region 'r']\ndimensions=1,1,1\nvelocity=1 0 0\naxes=x\nmaterial=ice"]
CORNERS = "0 0 0\n1 0 0\n0 1 0\n"
PLY = ("ply\nformat ascii 1.0\ncomment TextureFile t\nelement vertex 3\nproperty int x\n"
       "property int y\nproperty int z\nelement %s 1\nproperty list int int vertex_index\n"
       "property list int float texcoord\nend_header\n" + CORNERS + "3 0 1 2 6 0 0 1 0 0 1")
SHORT_MODELS = [{"a.obj": "mtllib m\nv 0 0 \\\n0\nvt 0\ns 1\nusemtl a\nf 1/1 -1//1 1",
                 "m": "newmtl a\nTr .5\nbump -bm 1 t\nmap_Kd a\\%74", "t": ""},
                {"a.ply": PLY % "face"}, {"a.ply": PLY % "tristrips"},
                {"a.off": "STCNOFF 1 1\n0 0 0 0 0 1 1 1\n3 0 0 0"},
                {"a.stl": "outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop"},
                {"a.obj": "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ff00ff00\ng a b\nvt 1 0\n"
                          "usemtl a\nf 1/1 2/1 3/1\nmtllib m",
                 "m": "newmtl a\nPr 1\nmap_Pm -s 2 t.1001.pnm\nmap_d t.<UDIM>.pnm",
                 "t.1001.pnm": "P5 1 1 255 a", "t.1002.pnm": "P5"}]
CORNER = struct.pack("<12f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1) + bytes([0, 2, 1, 0, 1, 3] * 2)
GLTF = {"asset": {"version": "2.0"},
        "buffers": [{"uri": "data:;base64," + base64.b64encode(CORNER).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 48},
                        {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "accessors": [{"bufferView": view, "componentType": number, "count": count, "type": kind}
                      for view, number, count, kind in [
                          (0, 5126, 3, "VEC3"), (1, 5121, 3, "SCALAR"), (1, 5121, 3, "VEC4"),
                          (0, 5126, 3, "VEC4")]],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "nodes": [{"mesh": 0}]}
# Each replaces members of that.
GLTF_FEATURES = [
    {"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {
        "TRANSLATION": 0, "ROTATION": 3}}}}]},
    {"nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {"scale": [1, 2, 3]}],
     "skins": [{"joints": [0, 1, 1, 0], "inverseBindMatrices": 3}],
     "meshes": [{"weights": [1], "primitives": [{"mode": 5, "targets": [{"POSITION": 0}],
                 "attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3, "COLOR_1": 2}}]}],
     "animations": [{"samplers": [{"input": 1, "output": 3, "interpolation": "LINEAR"}],
                     "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}]},
    {"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 0}, "material": 0}]}],
     "materials": [{"alphaMode": "MASK", "normalTexture": {"index": 0, "texCoord": 1}}],
     "textures": [{"source": 0}], "images": [{"uri": "data:;base64,UDUgMSAxIDI1NSBh"}]},
    {"accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {
        "count": 2, "indices": {"bufferView": 1, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 12}}}, GLTF["accessors"][1]]},
    {"bufferViews": [{"buffer": 0, "extensions": {"EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 48, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"}}}] * 2}]
MODEL_3MF = ("<model unit='inch'><colorgroup id='2'><color color='#ff0000'/><color/></colorgroup>"
             "<texture2d id='4' path='t'/><texture2dgroup id='5' texid='4'><tex2coord u='1' v='0'/>"
             "</texture2dgroup><multiproperties id='6' pids='2 5'><multi pindices='0 0'/>"
             "</multiproperties><object id='1' pid='6'><vertex x='0' y='0' z='0'/>"
             "<vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/>"
             "<triangle v1='0' v2='1' v3='2'/>"
             "<triangle v1='0' v2='2' v3='1' pid='2' p1='0' p2='1'/><triangleset name='a'>"
             "<ref index='0'/></triangleset></object><object id='3'><component objectid='1' "
             "path='/3D/3dmodel.model' transform='1 0 0 0 1 0 0 0 1 0 0 0'/></object>"
             "<item objectid='3'/></model>")


def bundle(files):
    """One input that stands for these files, by name; see harness.h."""
    return b"\n".join(f"=== {name}\n".encode() + (data.encode() if isinstance(data, str) else data)
                      for name, data in files.items())


def bundle_paths(*paths):
    return bundle({path.name: path.read_bytes() for path in paths})


def run(*arguments):
    subprocess.run(list(map(str, arguments)), check=True, stdout=subprocess.DEVNULL)


def small_bake(craze, folder, index, formats):
    scene, bake = folder / "box.ini", folder / f"bake{index}"
    scene.write_text(SMALL_SHOT % SMALL_BODIES[index])
    run(craze, "bake", scene, "-o", bake, "--format", formats, "--quiet", "--threads", 1)
    return bake


def scene_seeds(craze, folder):
    for path in sorted((ROOT / "examples").rglob("*.ini")):
        text = re.sub(r"(?m)^model *=.*", "model = m.obj", path.read_text())
        yield bundle({"s.ini": re.sub(r"(?m)^#.*\n| +#.*", "", text), "m.obj": ""})
    for text in SHORT_SCENES:
        yield bundle({"s.ini": text, "settings": "name=n"})
    shot = SMALL_SHOT % SMALL_BODIES[1]
    for encoding in "utf-8-sig", "utf-16", "utf-16-be", "cp1252":
        yield bundle({"s.ini": shot.replace("box]", "“é”]").encode(encoding)})
    library = re.sub(r"#.*", "", (ROOT / "assets/materials.ini").read_text())
    for section in re.findall(r"\[material[^\[]*", library)[::3]:
        yield bundle({"s.ini": shot, "m.ini": section + "[material own]\nbase = glass\nmu = 1e9\n",
                      "settings": "scene.materials=m.ini\nbody.box.material=own"})
    yield bundle({"m.obj": "", "settings": "size=2\nsolver=static\nbody.m.key.3=0 1 0 0 0 9\n"
                                           "material.ice.young = 1e9\ncamera.fov=20"})


def import_seeds(craze, folder):
    bake = small_bake(craze, folder, 0, "obj,ply")
    obj, mtl = bake / "obj/box_0001.obj", bake / "obj/box.mtl"
    paths = [bake / "ply/box_0001.ply"]
    for kind, ending in [("stl", "stl"), ("stlb", "stl"), ("ply", "ply"), ("plyb", "ply"),
                         ("3mf", "3mf"), ("glb2", "glb"), ("fbxa", "fbx")]:
        paths.append(folder / f"{kind}.{ending}")
        run("assimp", "export", obj, paths[-1], f"-f{kind}")
    paths.append(folder / "box.off")
    meshio.read(folder / "stlb.stl").write(paths[-1])
    yield from map(bundle_paths, paths)
    yield bundle_paths(obj, mtl)
    yield bundle({"box.obj.gz": gzip.compress(obj.read_bytes(), mtime=0)})
    yield bundle({"box": paths[-1].read_text().encode("utf-16")})
    yield from map(bundle, SHORT_MODELS)
    for feature in GLTF_FEATURES:
        yield bundle({"a.gltf": json.dumps(GLTF | feature, separators=(",", ":"))})
    with zipfile.ZipFile(folder / "stored.3mf", "w") as archive:
        archive.writestr("3D/3dmodel.model", MODEL_3MF)
        archive.writestr("t", "P5 1 1 255 a")
    yield bundle_paths(folder / "stored.3mf")


def meshfile_seeds(craze, folder):
    mesh = meshio.Mesh([[0., 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]],
                       [("tetra", [[0, 1, 2, 3], [1, 2, 3, 4]])])
    for kind, ending in ("gmsh22", "msh"), ("gmsh", "msh"), ("vtk42", "vtk"), ("vtk", "vtk"):
        for binary in False, True:
            mesh.write(folder / f"m.{ending}", kind, binary=binary)
            yield bundle_paths(folder / f"m.{ending}")
    mesh.write(folder / "medit.mesh")
    yield bundle_paths(folder / "medit.mesh")
    for ending in "czm", "mesh", "msh", "vtk.gz", "node":
        run(craze, "mesh", folder / "m.vtk", "-o", folder / f"own.{ending}", "--quiet")
        yield bundle_paths(folder / f"own.{ending}", *folder.glob("own.ele"))


def cache_seeds(craze, folder):
    for index in range(len(SMALL_BODIES)):
        cache = small_bake(craze, folder, index, "none") / "cache"
        seed = bundle_paths(*sorted(cache.iterdir()))
        yield seed
        yield seed + b"\n" + bundle({"formats": ["usda", "obj", "glb,usda,dust", "ply"][index % 4]})
    (folder / "pane.ini").write_text(CRACKING_PANE)
    run(craze, "bake", folder / "pane.ini", "-o", folder / "pane", "--format", "none", "--quiet")
    yield bundle_paths(*sorted((folder / "pane/cache").iterdir()))
    yield bundle_paths(*sorted((ROOT / "tests/stored/5/bake/cache").iterdir()))


def ranges_seeds(craze, folder):
    for text in re.findall(r'"([-0-9xX, ]+)"', (ROOT / "tests/unit/test_range.c").read_text()):
        yield bytes([100]) + text.encode()
    yield bytes([100]) + b"1:1,12:1,13:0.01,16:0.01,18:1"


def make_seeds(target, craze, folder):
    """A list of inputs. `folder` is for the files that they are made of."""
    with contextlib.redirect_stderr(io.StringIO()):  # meshio's remarks
        return list(globals()[f"{target}_seeds"](craze, folder))


def make_dictionary(target):
    """The text of a dictionary in libFuzzer's format."""
    words = set(EDGE_NUMBERS)
    for pattern in SOURCES[target]:
        for path in ROOT.glob(pattern):
            code = re.sub(r"#include.*", "", path.read_text())
            words.update(re.findall(r'"([-\w.$<>=#]{1,24} ?)"', code, re.ASCII))
    return "".join(f'"{word}"\n' for word in sorted(words))
