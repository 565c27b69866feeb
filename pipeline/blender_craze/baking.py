"""Bakes the selected objects while Blender goes on, and puts the result in their place."""
from pathlib import Path
from typing import Any, Optional

import bpy

from . import importing, materials, playback
from .model_file import slot_of, word
from .places import absolute, bakes_of, copy_approved
from .program import CrazeError, Run, find_program
from .scene_file import SceneWriter, body_names
from .shot import open_shot

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
INPUT_FOLDER = "blender"  # inside the bake's
POLL_SECONDS = 0.2


def source_of(thing: Any) -> Optional[Any]:
    """The object that is baked when this one is selected: a result stands for its original."""
    if playback.is_played(thing):
        return thing.data.craze.source
    shows_faces = thing and (thing.type in SURFACE_TYPES or thing.instance_collection)
    return thing if shows_faces else None


def selected_sources(context: Any) -> list[Any]:
    sources = {source_of(each) for each in context.selected_objects}
    return sorted(filter(None, sources), key=lambda each: each.name)


def results(scene: Any) -> list[Any]:
    return [each for each in scene.objects if playback.is_played(each) and each.data.craze.source]


def choose_folder(scene: Any, first: Any) -> Path:
    if not scene.craze.folder:
        return bakes_of(bpy.data.filepath) / word(first.name)
    if scene.craze.folder.startswith("//") and not bpy.data.filepath:
        raise CrazeError("the Folder is beside the file, which is not saved yet; save it, or "
                         "clear the Folder")
    return absolute(scene.craze.folder)


def set_hidden(context: Any, source: Any, hidden: bool) -> None:
    source.hide_render = hidden
    if source.name in context.view_layer.objects:
        source.hide_set(hidden)


def discard(mesh: Any) -> None:
    """With the materials that the add-on made for it alone."""
    own = [each for each in mesh.materials if each and materials.MADE_FROM in each]
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
    for material in set(own):
        if not material.users:
            bpy.data.materials.remove(material)


def keep_crack_material(old: Any, new: Any) -> None:
    """The artist may have changed it. Ours goes if the body is now made of something else."""
    kept, fresh = old.materials[-1] if old.materials else None, new.materials[-1]
    look = fresh.get(materials.MADE_FROM)
    if kept and kept != fresh and kept.get(materials.MADE_FROM, look) == look:
        new.materials[-1] = kept
        if not fresh.users:
            bpy.data.materials.remove(fresh)


def remove_result(context: Any, result: Any) -> None:
    mesh = result.data
    set_hidden(context, mesh.craze.source, False)
    bpy.data.objects.remove(result)
    discard(mesh)


class Bake:
    """One bake under way. It keeps names, not objects, which an undo would make invalid."""

    def __init__(self, context: Any) -> None:
        objects = selected_sources(context)
        moving = [each for each in objects if each.craze.solver != "static"]
        if not moving:
            raise CrazeError("nothing that can move is selected; select the objects to break, "
                             "together with their colliders")
        find_program()
        self.folder = choose_folder(context.scene, moving[0])
        self.scene_name, self.start = context.scene.name, context.scene.frame_start
        self.sources = dict(zip(body_names(objects), (each.name for each in objects)))
        writer = SceneWriter(context, self.folder / INPUT_FOLDER)
        try:
            scene_file = writer.write(objects)
        except OSError as error:
            raise CrazeError(f"{self.folder}: cannot write here ({error.strerror}); choose "
                             "another Folder") from error
        self.names, self.scales, self.warnings = writer.names, writer.scales, writer.text.warnings
        self.cancelled = False
        self.run = Run("bake", scene_file, "-o", self.folder, "--format", "ply")

    def cancel(self) -> None:
        self.cancelled = True
        self.run.process.terminate()

    def inherit(self, mesh: Any, source: Any) -> None:
        """The original's own materials take the place of those that came back from craze."""
        names = self.names[mesh.craze.body].materials
        mesh.craze.source = source
        mesh.craze.rest_scale = [1 / (side or 1) for side in self.scales[source.name]]
        for slot, returned in enumerate(mesh.materials[:-1] if mesh.craze.first_material >= 0
                                        else []):
            number = slot_of(returned.name)
            own = None if number is None else bpy.data.materials.get(names[number])
            if own:
                mesh.materials[slot] = materials.stuck_to_pieces(own, source)
                bpy.data.materials.remove(returned)

    def place(self, context: Any, mesh: Any) -> Any:
        """An earlier result keeps its object, with the modifiers that it was given."""
        body = mesh.craze.body
        owner, _, extra = (body, "", "") if body in self.sources else body.rpartition("_")
        source = bpy.data.objects.get(self.sources[owner])
        if not source:  # deleted or renamed meanwhile
            return importing.add_object(context, body, mesh, context.collection)
        if extra:  # its bars, its film or its mortar
            mesh.craze.source = source
        else:
            self.inherit(mesh, source)
        mesh.craze.extra = extra
        earlier = [each for each in results(context.scene)
                   if (each.data.craze.source, each.data.craze.extra) == (source, extra)]
        for each in earlier:
            old, each.data = each.data, mesh
            keep_crack_material(old, mesh)
            discard(old)
        return earlier[0] if earlier else importing.add_object(
            context, f"{source.name} {extra or 'pieces'}", mesh,
            (source.users_collection or [context.collection])[0])

    def finish(self, context: Any) -> list[str]:
        """Waits for craze, brings the result in, and returns the warnings."""
        warnings = self.warnings + self.run.finish()
        shot = open_shot(self.folder)
        meshes = importing.make_meshes(shot, self.start, warnings, {
            body: (names.uv_maps, names.colors) for body, names in self.names.items()})
        placed = [self.place(context, mesh) for mesh in meshes]
        for each in results(context.scene):
            if each.data not in meshes and (each.data.craze.last_folder == str(self.folder) or
                                            each.data.craze.source.name in self.sources.values()):
                remove_result(context, each)
        for source in [mesh.craze.source for mesh in meshes if mesh.craze.source]:
            set_hidden(context, source, source.craze.solver != "crust")  # which lies on it
        importing.prepare_scene(context.scene)
        if context.mode == "OBJECT":  # so that Bake can be pressed again
            others = (bpy.data.objects.get(name) for name in self.sources.values())
            importing.select_only(context, placed + [each for each in others if each])
        return warnings


class Status:
    """What the panel shows."""
    bake: Optional[Bake] = None
    messages: list[str] = []
    failed = False


class BakeSelected(bpy.types.Operator):  # type: ignore[misc]
    """Simulate the selected objects together, over the scene's frame range"""
    bl_idname = "craze.bake"
    bl_label = "Bake Selected"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Status.bake is None and context.mode == "OBJECT"

    def tell(self, messages: list[str], failed: bool) -> set[str]:
        Status.bake, Status.messages, Status.failed = None, messages, failed
        for message in messages:
            self.report({"ERROR" if failed else "WARNING"}, message)
        return {"CANCELLED" if failed else "FINISHED"}

    def execute(self, context: Any) -> set[str]:
        """As scripts call it: waits for the end."""
        try:
            return self.tell(Bake(context).finish(context), failed=False)
        except CrazeError as error:
            return self.tell([str(error)], failed=True)

    def invoke(self, context: Any, _event: Any) -> set[str]:
        try:
            Status.bake, Status.messages = Bake(context), []
        except CrazeError as error:
            return self.tell([str(error)], failed=True)
        self.timer = context.window_manager.event_timer_add(POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        bake = Status.bake
        if event.type != "TIMER" or not bake:
            return {"PASS_THROUGH"}
        for area in context.screen.areas:
            for region in area.regions:
                if region.type == "UI":
                    region.tag_redraw()
        # The result waits while the artist edits a mesh or looks at another scene.
        at_home = context.scene.name == bake.scene_name or bake.scene_name not in bpy.data.scenes
        if not bake.run.is_over() or not (bake.cancelled or at_home and context.mode == "OBJECT"):
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self.timer)
        Status.bake = None
        if bake.cancelled and bake.run.process.returncode != 0:
            self.report({"INFO"}, "The bake was cancelled")
            return {"CANCELLED"}
        try:
            return self.tell(bake.finish(context), failed=False)
        except CrazeError as error:
            return self.tell([str(error)], failed=True)

    def cancel(self, context: Any) -> None:
        """Blender quits, or opens another file."""
        context.window_manager.event_timer_remove(self.timer)
        if Status.bake:
            Status.bake.cancel()
        Status.bake = None


class CancelBake(bpy.types.Operator):  # type: ignore[misc]
    """Stop the bake. An earlier one stays as it was"""
    bl_idname = "craze.cancel"
    bl_label = "Cancel"

    def execute(self, _context: Any) -> set[str]:
        if Status.bake:
            Status.bake.cancel()
        return {"FINISHED"}


class RestoreOriginals(bpy.types.Operator):  # type: ignore[misc]
    """Remove the selected results, and show their originals again. The files stay"""
    bl_idname = "craze.restore"
    bl_label = "Restore Originals"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.mode == "OBJECT" and any(
            playback.is_played(each) and source_of(each) for each in context.selected_objects)

    def execute(self, context: Any) -> set[str]:
        sources = selected_sources(context)
        for each in results(context.scene):
            if each.data.craze.source in sources:
                remove_result(context, each)
        importing.select_only(context, sources)
        return {"FINISHED"}


class KeepCracks(bpy.types.Operator):  # type: ignore[misc]
    """Approve this result's break. Later bakes throw the very same pieces"""
    bl_idname = "craze.keep_cracks"
    bl_label = "Keep These Cracks"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return playback.is_played(context.object) and source_of(context.object) is not None

    def execute(self, context: Any) -> set[str]:
        mesh = context.object.data
        try:
            folder = str(copy_approved(playback.find_shot(mesh).folder))
        except CrazeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        mesh.craze.source.craze.cracks = bpy.path.relpath(folder) if bpy.data.filepath else folder
        return {"FINISHED"}


CLASSES = (BakeSelected, CancelBake, RestoreOriginals, KeepCracks)
