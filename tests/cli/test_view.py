"""`craze view` on an X server of its own, driven by real key and mouse events. What the window
shows is read from the server's screen, and compared with what `craze preview` draws."""
import os
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import BAD_INPUT, BREAKING_BOX, CRAZE, DONE, FALLING_BOX, IO, USAGE, CrazeTest, box_obj

WIDTH, HEIGHT, STRIP, MARGIN = 240, 160, 52, 12
FRAMES = 13  # of BREAKING_BOX
# Only there to end a hang.
PATIENCE = 120

BUILT_WITHOUT_SDL = CRAZE.is_file() and b"built without SDL2" in CRAZE.read_bytes()


def read_bmp(path):
    """Rows from the top, of blue, green and red bytes."""
    data = path.read_bytes()
    start, _, width, height = struct.unpack_from("<IIii", data, 10)
    pitch = (3 * width + 3) // 4 * 4
    return [data[start + y * pitch:][:3 * width] for y in reversed(range(height))]


def red_spot(rows):
    """The count of red pixels, and their mean x and y."""
    places = [(x // 3, y) for y, row in enumerate(rows) for x in range(0, len(row), 3)
              if row[x + 2] > 2 * max(row[x], row[x + 1])]
    count = max(len(places), 1)
    return len(places), sum(x for x, _ in places) / count, sum(y for _, y in places) / count


def suspend(process):
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)


class Refusals(CrazeTest):
    def test_faults_come_before_any_window(self):
        self.write("box.obj", box_obj())
        self.refuses(BAD_INPUT, "gone.obj", "view", "gone.obj")
        self.refuses(USAGE, "fragments", "view", "box.obj", "--view", "heat")
        self.refuses(USAGE, "bake it", "view", "box.obj", "--view", "strain")
        self.refuses(USAGE, "8192", "view", "box.obj", "--resolution", "99999x99999")
        self.write("shot.ini", FALLING_BOX)
        self.craze("bake", "shot.ini", "-o", "take", "--format", "none")
        self.refuses(USAGE, "applies to a model", "view", "take", "--tets", "500")
        self.write("take/cache/shot.czc", "damaged")
        self.refuses(BAD_INPUT, "shot.czc", "view", "take")

    def test_no_display_or_no_sdl_says_what_to_do(self):
        self.write("box.obj", box_obj())
        self.write("lib/libSDL2-2.0.so.0", "not a library")
        for more, words in [({"SDL_VIDEODRIVER": "dummy"}, "no display"),
                            ({"LD_LIBRARY_PATH": str(self.folder / "lib")}, "install it")]:
            message = self.craze("view", "box.obj", status=IO, env=os.environ | more).stderr
            self.assertIn("libsdl2-dev" if BUILT_WITHOUT_SDL else words, message)
            self.assertIn("craze preview", message)

    def test_nothing_links_sdl(self):
        for path in [CRAZE, *CRAZE.parent.glob("libcraze.so")]:
            self.assertNotIn("SDL", subprocess.check_output(["ldd", path], text=True))


@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
@unittest.skipIf(BUILT_WITHOUT_SDL, "craze was built without SDL2")
class Window(CrazeTest):
    @classmethod
    def setUpClass(cls):
        cls.shared = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="craze-test-")))
        server = cls.enterClassContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "400x300x24", "-nolisten", "tcp",
             "-noreset", "-nocursor", "-fbdir", cls.shared], stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(server.terminate)
        display = int(server.stdout.readline())
        # What X's and SDL's libraries keep until the end is not ours to free.
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        cls.environment = os.environ | {"DISPLAY": f":{display}", "SDL_VIDEODRIVER": "x11",
                                        "ASAN_OPTIONS": sanitizer}
        (cls.shared / "shot.ini").write_text(BREAKING_BOX)
        cls.take = cls.shared / "take"
        subprocess.run([CRAZE, "bake", cls.shared / "shot.ini", "-o", cls.take, "--format", "none"],
                       check=True, capture_output=True)

    def xdotool(self, *words, check=True):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=check,
                              capture_output=True, text=True, timeout=PATIENCE).stdout.strip()

    def wait_for(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            self.assertIsNone(self.viewer.poll(), f"the window closed before {what}")
            self.assertLess(time.monotonic(), deadline, f"waited in vain for {what}")
            time.sleep(0.05)
        return result

    def open(self, *arguments):
        self.viewer = self.enterContext(subprocess.Popen(
            [CRAZE, "view", *arguments, "--resolution", f"{WIDTH}x{HEIGHT}"], cwd=self.folder,
            env=self.environment, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.viewer.kill)
        self.window = self.wait_for("a window", lambda: self.xdotool(
            "search", "--all", "--onlyvisible", "--pid", self.viewer.pid, "--name", " - craze$",
            check=False))
        self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)

    def close(self, key):
        self.xdotool("key", key)
        self.assertEqual(self.viewer.wait(PATIENCE), DONE)
        self.assertEqual(self.viewer.stdout.read(), "")

    def screen(self, width=WIDTH, height=HEIGHT):
        """The top left of the screen, as read_bmp gives a picture."""
        data = (self.shared / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">25I", data)
        start, pitch = header[0] + 12 * header[19], header[12]
        rows = [bytearray(data[start + y * pitch:start + y * pitch + 4 * width])
                for y in range(height)]
        for row in rows:
            del row[3::4]
        return rows

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def await_title(self, words):
        self.wait_for(f"'{words}' in the title", lambda: words in self.title())

    def await_preview(self, *arguments, size=(WIDTH, HEIGHT)):
        """Waits until the window shows, byte for byte, the first picture of this preview."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            self.craze("preview", *arguments, "-o", folder, "--format", "bmp",
                       "--resolution", f"{size[0]}x{size[1]}")
            picture = read_bmp(min(Path(folder).iterdir()))
        self.wait_for(f"the picture of {arguments}", lambda: self.screen(*size) == picture)
        return picture

    def await_frame(self, frame, *arguments):
        return self.await_preview(self.take, "--frames", frame, *arguments)

    def drag(self, button, start, end):
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def test_keys_step_and_switch_the_view(self):
        self.open(self.take)
        self.await_frame(1)
        self.xdotool("key", *["Right"] * 7, "Left")
        plain = self.await_frame(7)
        self.await_title(f"shot: frame 7 of {FRAMES}, material")
        for key, view in zip("2345", ["fragments", "strain", "stress", "tets"]):
            self.xdotool("key", key)
            self.assertNotEqual(self.await_frame(7, "--view", view), plain)
        self.xdotool("key", "1", "w")
        self.assertNotEqual(self.await_frame(7, "--wireframe"), plain)
        self.xdotool("key", "w", "e", "End")
        self.await_frame(FRAMES, "--explode", 0.5)
        self.xdotool("key", "e", "Home", "Down", "Right")
        first = self.await_frame(2, "--speed", 0.5)
        self.xdotool("key", "h")
        self.wait_for("the help", lambda: self.screen() != first)
        self.xdotool("key", "Escape")
        self.await_frame(2, "--speed", 0.5)
        self.xdotool("windowsize", self.window, 301, 200 + STRIP)
        self.await_preview(self.take, "--frames", 2, "--speed", 0.5, size=(301, 200))
        self.close("Escape")

    def test_it_plays_pauses_and_scrubs(self):
        self.open(self.take)
        self.await_frame(1)
        self.xdotool("key", "space")
        seen = set()
        self.wait_for("motion", lambda: seen.add(b"".join(self.screen())) or len(seen) > 3)
        self.await_title("playing")
        self.xdotool("key", "space")
        self.await_title("material - craze")
        self.await_frame(self.title().split()[2])

        def x_of(frame):
            return MARGIN + (WIDTH - 2 * MARGIN) * (frame - 1) // (FRAMES - 1)

        self.xdotool("mousemove", x_of(10), HEIGHT + 14, "mousedown", 1)
        self.await_frame(10)
        self.xdotool("mousemove", x_of(4), 20, "mouseup", 1, "mousemove", x_of(12), HEIGHT + 14)
        self.await_frame(4)
        track = self.screen(height=HEIGHT + STRIP)[HEIGHT + 14]
        self.assertAlmostEqual(track.index(b"\xff\xff\xff") / 3, x_of(4), delta=3)
        self.close("q")

    def test_the_mouse_pans_zooms_and_orbits(self):
        # Its own camera shows the whole box on frame 1, with room around it.
        self.write("shot.ini",
                   BREAKING_BOX + "[camera]\nposition = 0.4 0.5 0.8\ntarget = 0 0.3 0\n")
        self.take = self.folder / "take"
        self.craze("bake", "shot.ini", "-o", self.take, "--format", "none")
        self.open(self.take)
        count, x, y = red_spot(self.await_frame(1))
        self.assertGreater(count, 300)

        def has_moved_by(right, down):
            _, new_x, new_y = red_spot(self.screen())
            return abs(new_x - x - right) < 4 and abs(new_y - y - down) < 4

        self.drag(3, (100, 80), (140, 100))
        self.wait_for("the box to follow the pointer", lambda: has_moved_by(40, 20))
        self.xdotool("key", "r")
        self.await_frame(1)
        self.xdotool("click", "--repeat", 3, "--delay", 1, 5)
        self.wait_for("a smaller box", lambda: 0.3 < red_spot(self.screen())[0] / count < 0.5)
        self.xdotool("key", "r")
        self.await_frame(1)
        self.drag(1, (100, 20), (100, 140))  # to look straight down, on the box's smallest face
        self.wait_for("the top", lambda: 0.1 < red_spot(self.screen())[0] / count < 0.8)

    def test_a_model_turns_as_on_a_turntable_and_shows_its_tets(self):
        self.write("box.obj", box_obj((1, 2, 3)))
        model = ["box.obj", "--tets", "300"]
        self.open(*model)
        self.await_preview(*model, "--turntable", 4, "-q")
        self.craze("preview", *model, "--turntable", 4, "-o", "around", "--format", "bmp",
                   "--resolution", f"{WIDTH}x{HEIGHT}")
        side = b"".join(read_bmp(self.folder / "around/box_0002.bmp"))
        self.drag(1, (200, 80), (200 - HEIGHT // 2, 80))
        self.wait_for("a quarter turn", lambda: sum(
            abs(a - b) for a, b in zip(b"".join(self.screen()), side)) < 0.05 * len(side))
        self.xdotool("key", "r", "5")
        self.await_preview(*model, "--turntable", 2, "--view", "tets")
        self.xdotool("key", "4")  # a model has no stress, and the window says so and goes on
        self.wait_for("a message", lambda: bytes([40, 150, 240]) in b"".join(self.screen()[:12]))
        self.assertIn("tets", self.title())
        self.close("q")

    def test_a_bake_at_a_high_rate_is_slowed_to_show_each_frame(self):
        self.write("fast.ini", FALLING_BOX.replace("frames = 4", "frames = 4\nfps = 4000"))
        self.craze("bake", "fast.ini", "-o", "fast", "--format", "none")
        self.open("fast")
        self.xdotool("key", "Right", "Down", "Right")
        self.await_title("frame 2.5 of 4, material, speed 0.003")

    def test_it_follows_a_running_bake_over_an_older_one(self):
        shutil.copytree(self.take, self.folder / "take")
        self.open("take")
        self.await_frame(1)
        self.xdotool("key", "End")
        self.await_frame(FRAMES)
        self.write("long.ini", FALLING_BOX.replace("frames = 4", "frames = 100000"))
        bake = self.start("bake", "long.ini", "-o", "take", "--format", "none", "-q")
        self.wait_for("frames", (self.folder / "take/partial/cache/frame_000020.czc").exists)
        suspend(bake)
        self.xdotool("key", "End")
        for _ in range(2):
            count = self.info("take/partial")["frames"]
            self.await_title(f"of 100000, {count} baked")
            self.xdotool("key", "End")
            self.await_preview("take/partial", "--frames", count)
            bake.send_signal(signal.SIGCONT)
            later = self.folder / f"take/partial/cache/frame_{count + 3:06}.czc"
            self.wait_for("more frames", later.exists)
            suspend(bake)
        count = self.info("take/partial")["frames"]
        self.await_title(f"long: frame {count} of 100000")  # it has kept to the newest
        bake.kill()
        bake.wait()

        self.craze("bake", self.shared / "shot.ini", "-o", "take", "--format", "none")
        self.await_title(f"shot: frame {FRAMES} of {FRAMES}, material")
        self.xdotool("key", "Left")
        self.await_frame(FRAMES - 1)
        self.close("q")

    def test_it_waits_for_the_first_frame_and_takes_the_hand_over(self):
        (self.folder / "take/partial").mkdir(parents=True)
        self.open("take/partial")
        self.await_title("waiting for the first frame")
        self.xdotool("key", "space", "Right", "f", "3", "1")
        self.drag(3, (100, 80), (140, 100))
        self.xdotool("key", "h")
        self.wait_for("the help", lambda: any(map(any, self.screen())))
        self.xdotool("key", "h")
        shutil.copytree(self.take / "cache", self.folder / "cache")
        (self.folder / "cache").rename(self.folder / "take/partial/cache")
        self.await_frame(1)
        (self.folder / "take/partial/cache").rename(self.folder / "take/cache")
        (self.folder / "take/partial").rmdir()
        self.xdotool("key", "End")
        self.await_frame(FRAMES)
