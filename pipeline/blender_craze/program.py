"""Finds and runs the craze program."""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import weakref
from pathlib import Path

import bpy

BUNDLE = Path(__file__).resolve().parent / "bin"  # only in the zip that package.sh makes


class CrazeError(Exception):
    """Something that the user can mend, as "what is wrong; what to do"."""


def bundled_program() -> str:
    """Blender unpacks a zip without its permissions."""
    for path in BUNDLE.glob("craze*"):
        try:
            if not os.access(path, os.X_OK):
                path.chmod(path.stat().st_mode | 0o111)
        except OSError as error:
            raise CrazeError(f"{path}: cannot make it executable ({error.strerror}); have its "
                             f"owner run: chmod +x {shlex.quote(str(BUNDLE))}/craze*") from error
    return str(BUNDLE / "craze")


def find_program() -> str:
    addon = bpy.context.preferences.addons.get(__package__)
    chosen = addon.preferences.program if addon and addon.preferences else ""
    if chosen:
        places = [os.path.expanduser(bpy.path.abspath(chosen))]
    elif BUNDLE.is_dir():
        return bundled_program()
    else:
        # Unless the add-on came from a zip, it lies in a checkout or in PREFIX/share/craze.
        top = Path(__file__).resolve().parents[2]
        places = ["craze", str(top / "build" / "craze"), str(top.parent.parent / "bin" / "craze")]
    for place in places:
        if found := shutil.which(place):
            return found
    raise CrazeError((f"{chosen} is not a program" if chosen else "craze is not on the PATH") +
                     "; say where craze is under Preferences > Add-ons > craze")


class Run:
    """craze at work. It writes to files, so it never waits for Blender to read a pipe."""

    def __init__(self, *arguments: object) -> None:
        command = [find_program(), *map(str, arguments)]
        folder = Path(tempfile.mkdtemp(prefix="craze-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.output, self.messages = folder / "output", folder / "messages"
        try:
            with self.output.open("wb") as output, self.messages.open("wb") as messages:
                self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                                stderr=messages)
        except OSError as error:
            raise CrazeError(f"{command[0]}: cannot run it ({error.strerror}); choose another "
                             "under Preferences > Add-ons > craze") from error

    def is_over(self) -> bool:
        return self.process.poll() is not None

    def printed(self) -> str:
        return self.output.read_text(encoding="utf-8", errors="replace")

    def percent(self) -> int:
        return max(map(int, re.findall(r"^Progress: (\d+)%", self.printed(), re.M)), default=0)

    def finish(self) -> list[str]:
        """Waits for the end. Returns craze's warnings, or raises its error."""
        status = self.process.wait()
        lines = self.messages.read_text(encoding="utf-8", errors="replace").splitlines()
        if status < 0:
            lines.append(f"craze was ended by signal {-status}; see whether memory ran out")
        if status != 0:
            raise CrazeError("\n".join(lines) or f"craze failed with status {status}")
        return [line.removeprefix("warning: ") for line in lines  # Blender has its own prefix
                if not line.startswith("estimate: ")]
