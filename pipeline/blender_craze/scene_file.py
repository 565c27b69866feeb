"""Writes Blender's objects as a scene file and its models."""
import math
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Vector

from .effects import write_effects
from .model_file import Motion, Names, find_motion, word, write_model
from .places import absolute
from .program import CrazeError
from .sections import Y_UP, Keys, Sections, craze_angles, degrees, numbers, quoted
from .settings import SETTINGS_OF, USUAL_TETS
from .viewport import Take, follow, parts_of, shown


def body_names(objects: list[Any]) -> list[str]:
    """craze ignores letter case."""
    names: list[str] = []
    for each in objects:
        name = word(each.name)
        while name.lower() in map(str.lower, names):
            name += "_"
        names.append(name)
    return names


def chosen(thing: Any, name: str) -> Any:
    """A setting, or None if it is no concern of the object's solver."""
    return getattr(thing.craze, name) if name in SETTINGS_OF[thing.craze.solver] else None


def members(collection: Any) -> list[Any]:
    return list(collection.all_objects) if collection else []


def save_image(image: Any, path: Path) -> None:
    """As it is now, with the strokes that are not saved."""
    if not len(image.pixels):
        raise CrazeError(f"the image {image.name} has no pixels; find its file, or choose another")
    pixels = numpy.empty(len(image.pixels), numpy.float32)
    image.pixels.foreach_get(pixels)
    copy = bpy.data.images.new("strength", *image.size, float_buffer=image.is_float)
    try:
        copy.pixels.foreach_set(pixels)
        copy.filepath_raw, copy.file_format = str(path), "PNG"
        copy.save()
    except RuntimeError as error:
        raise CrazeError(f"{path}: cannot write here; choose another Folder") from error
    finally:
        bpy.data.images.remove(copy)


class SceneWriter:
    def __init__(self, context: Any, folder: Path) -> None:
        self.context, self.scene, self.folder = context, context.scene, folder
        self.text = Sections(self.scene)
        self.fps = self.scene.render.fps / self.scene.render.fps_base
        self.names: dict[str, Names] = {}  # by body
        self.scales: dict[str, Vector] = {}

    def write_shot(self) -> None:
        scene, settings, text = self.scene, self.scene.craze, self.text
        text.add("scene", {
            "name": word(self.folder.parent.name), "fps": numbers([self.fps]),
            "frames": text.frame(scene.frame_end),
            "gravity": text.vector(scene.gravity * scene.use_gravity),
            "floor": numbers([settings.floor * text.unit]) if settings.use_floor else "none",
            "wind": text.vector(settings.wind), "seed": settings.seed})

    def break_keys(self, thing: Any, name: str) -> Keys:
        scene, text = self.scene, self.text
        keys: Keys = {}
        if frame := chosen(thing, "break_frame"):
            if not scene.frame_start < frame <= scene.frame_end:
                raise CrazeError(f"{thing.name} breaks outside the shot; choose a Break Frame from "
                                 f"{scene.frame_start + 1} to {scene.frame_end}, or 0")
            keys["break_frame"] = text.frame(frame)
            if thing.craze.break_point:
                keys["break_point"] = text.vector(thing.craze.break_point.matrix_world.translation)
        if folder := chosen(thing, "cracks"):
            keys["cracks"] = quoted(absolute(folder))
        if image := chosen(thing, "strength_image"):
            if thing.craze.strength_paint:
                raise CrazeError(f"{thing.name} has a Strength Paint and a Strength Image; clear "
                                 "one of them")
            save_image(image, self.folder / f"{name}.png")
            keys["strength_map"] = f"{name}.png"
        elif chosen(thing, "strength_paint"):
            keys["strength_map"] = "colors"
        return keys

    def chosen_keys(self, thing: Any, name: str) -> Keys:
        """What is 0, or no concern of the solver, is left out."""
        settings, text = thing.craze, self.text
        keys: Keys = {
            "material": settings.material.strip(), "rebar": settings.rebar * text.unit,
            "prestress": settings.prestress and numbers([settings.prestress]),
            "laminate": settings.laminate and "yes",
            "tets": settings.tets != USUAL_TETS and settings.tets,
            "fragility": numbers([settings.fragility]), "pieces": settings.pieces,
            "debris": numbers([settings.debris]), "thickness": settings.thickness * text.unit,
            "release": text.frame(settings.release_frame) if settings.release == "frame"
            else settings.release,
            "velocity": text.vector(settings.velocity),
            "spin": numbers(Y_UP @ Vector([*map(math.degrees, settings.spin)]))}
        keys = {key: value for key, value in keys.items()
                if value and key in SETTINGS_OF[settings.solver]}
        keys.update(self.break_keys(thing, name))
        for entry in filter(str.strip, settings.more.split(";")):
            key, equals, value = map(str.strip, entry.partition("="))
            if not equals:
                raise CrazeError(f"{thing.name}: '{entry}' in More Keys has no value; write "
                                 "key = value; key = value")
            keys[key.lower()] = value
        return keys

    def write_sequence(self, thing: Any, name: str, to_model: Matrix, paint: str) -> None:
        """A file for each frame. It ends on the first, whose names the bake keeps."""
        for frame in range(self.scene.frame_end, self.scene.frame_start - 1, -1):
            self.scene.frame_set(frame)
            place, parts = to_model @ thing.matrix_world, parts_of(thing, paint)
            for part in parts:
                part.points = part.points + place.to_3x3().inverted_safe() @ place.translation
            self.names[name] = write_model(self.folder / f"{name}.{self.text.frame(frame):04}.glb",
                                           parts, place.to_3x3(), Motion(self.fps, [], []))

    def write_body(self, thing: Any, name: str, take: Take) -> None:
        """The model keeps the object's own axes, and what the angles leave: scale and shear."""
        solver, text, matrix = thing.craze.solver, self.text, take.matrices[0]
        _, turn, scale = matrix.decompose()
        angles = craze_angles(turn)
        axes = angles.to_matrix().transposed() @ text.to_craze
        to_model = axes.to_4x4() @ Matrix.Translation(-matrix.translation)
        paint = chosen(thing, "strength_paint") or ""
        if take.remeshed:
            self.write_sequence(thing, name, to_model, paint)
        else:
            parts = parts_of(thing, paint)
            self.names[name] = write_model(
                self.folder / f"{name}.glb", parts, axes @ matrix.to_3x3(),
                find_motion(parts, take, to_model, self.fps))
        self.scales[thing.name] = scale * text.unit
        text.add(f"body {name}", {
            "model": f"{name}.%04d.glb" if take.remeshed else f"{name}.glb",
            "scale": 1, "solver": solver,
            "position": text.vector(matrix.translation), "rotation": degrees(angles),
            "export": "no" if solver == "static" else "yes", **self.chosen_keys(thing, name)})

    def box_keys(self, thing: Any) -> Keys:
        high = Vector([thing.empty_display_size] * 3 if thing.type == "EMPTY"
                      else thing.bound_box[6])
        low = -high if thing.type == "EMPTY" else Vector(thing.bound_box[0])
        _, turn, scale = thing.matrix_world.decompose()
        is_round = thing.type == "EMPTY" and thing.empty_display_type == "SPHERE"
        return {"shape": "sphere" if is_round else "box",
                "position": self.text.vector(thing.matrix_world @ ((low + high) / 2)),
                "rotation": degrees(craze_angles(turn)),
                "dimensions": numbers(map(abs, self.text.to_craze @ ((high - low) * scale)))}

    def shape_keys(self, thing: Any, name: str) -> Keys:
        matrix = thing.matrix_world
        write_model(self.folder / f"{name}.zone.glb", parts_of(thing),
                    self.text.to_craze @ matrix.to_3x3(), Motion(self.fps, [], []))
        return {"model": f"{name}.zone.glb", "position": self.text.vector(matrix.translation)}

    def write_regions(self, thing: Any, body: str) -> None:
        kinds: list[tuple[str, str, Keys]] = [
            ("pins", "pin", {"pin": "yes"}), ("hands", "hand", {"follow": "yes"}),
            ("weak_zones", "zone", {"strength": numbers([thing.craze.zone_strength])})]
        for setting, kind, keys in kinds:
            for number, each in enumerate(members(chosen(thing, setting)), 1):
                name = f"{body}_{kind}_{number}_{word(each.name)}"
                shaped = kind == "zone" and each.type != "EMPTY"
                self.text.add(f"region {name}", {"body": body, **keys, **(
                    self.shape_keys(each, name) if shaped else self.box_keys(each))})

    def write_crumble(self, thing: Any, body: str) -> None:
        settings, text = thing.craze, self.text
        ends = [chosen(thing, "crumble_from"), chosen(thing, "crumble_to")]
        if not any(ends):
            return
        first, last = map(text.frame, (settings.crumble_start, settings.crumble_end))
        if not all(ends) or first >= last:
            raise CrazeError(f"{thing.name} cannot crumble; give it a From and a To, and an End "
                             "that is after its Start")
        text.add(f"crumble {body}", {
            "body": body, "frames": f"{first}-{last}",
            **{key: text.vector(each.matrix_world.translation)
               for key, each in zip(("from", "to"), ends)}})

    def write_bonds(self, thing: Any, bodies: dict[Any, str]) -> None:
        body, others = bodies[thing], members(chosen(thing, "bond_to"))
        for each in others:
            if each not in bodies:
                raise CrazeError(f"{thing.name} is bonded to {each.name}, which is not selected; "
                                 "select it too")
        partners = [bodies[each] for each in others if each != thing]
        partners += ["floor"] * bool(chosen(thing, "bond_floor"))
        for number, partner in enumerate(partners + [""] * bool(chosen(thing, "bond_parts")), 1):
            self.text.add(f"bond {body}_{number}", {"bodies": f"{body} {partner}",
                                                    "material": thing.craze.bond_material.strip()})

    def write(self, objects: list[Any]) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        current, bodies = self.scene.frame_current, dict(zip(objects, body_names(objects)))
        try:
            with shown(objects):
                takes = follow(self.scene, objects)
                self.write_shot()
                for (thing, name), take in zip(bodies.items(), takes):
                    self.write_body(thing, name, take)
                    self.write_regions(thing, name)
                    self.write_crumble(thing, name)
                    self.write_bonds(thing, bodies)
            write_effects(self.text, self.context.view_layer)
        finally:
            self.scene.frame_set(current)
        more = self.scene.craze.more
        path = self.folder / "scene.ini"
        path.write_text("\n".join(self.text.lines + [more.as_string() if more else ""]),
                        encoding="utf-8")
        return path
