"""Random scenes of the kinds that take a while, for judging the estimate."""
import random

from timing import ROOT

BRITTLE = ["ceramic", "glass", "concrete", "stone", "plaster", "ice"]


def shape(draw, size):
    kind = draw.choice(["vase", "statue", "bottle", "box", "sphere", "cylinder"])
    if kind in ("vase", "statue", "bottle"):
        return f"model = {ROOT}/assets/{kind}.obj\nsize = {size:.3f}\n"
    return f"shape = {kind}\ndimensions = {size:.3f} {size * draw.uniform(0.3, 1):.3f} {size:.3f}\n"


def dropped(draw, material, size, tets, name="thing", x=0):
    turns = f"{draw.uniform(0, 90):.0f} 0 {draw.uniform(0, 90):.0f}"
    return (f"[body {name}]\n{shape(draw, size)}material = {material}\ntets = {tets}\n"
            f"position = {x} 0 0\nrotation = {turns}\ndrop = {draw.uniform(1, 4):.2f}\n")


def fine(draw):
    return dropped(draw, draw.choice(BRITTLE), draw.uniform(0.2, 1), draw.randrange(40000, 100000))


def several(draw):
    return "".join(dropped(draw, draw.choice(BRITTLE), draw.uniform(0.2, 0.6), 20000, f"b{i}", i)
                   for i in range(draw.randint(3, 5)))


def counted(draw):
    return (dropped(draw, draw.choice(BRITTLE), draw.uniform(0.2, 1), 30000)
            + f"pieces = {draw.randint(100, 300)}\n")


def struck(draw):
    width, ball = draw.uniform(2, 5), draw.uniform(0.4, 0.9)
    return (f"[body wall]\nshape = box\ndimensions = {width:.2f} 2.5 {draw.uniform(0.1, 0.3):.2f}\n"
            f"drop = 0\nmaterial = {draw.choice(BRITTLE[2:])}\n"
            f"tets = {draw.randrange(20000, 50000)}\n"
            f"[body ball]\nshape = sphere\ndimensions = {ball:.2f} {ball:.2f} {ball:.2f}\n"
            "material = steel\nsolver = rigid\nposition = 0 1.5 -1.5\n"
            f"velocity = 0 0 {draw.uniform(7, 15):.1f}\n")


def soft(draw):
    return dropped(draw, "rubber", draw.uniform(0.3, 0.6), draw.randrange(2000, 5000))


def ductile(draw):
    return (dropped(draw, draw.choice(["lead", "aluminium"]), draw.uniform(0.1, 0.4),
                    draw.randrange(6000, 15000))
            + f"velocity = 0 {-draw.uniform(15, 40):.1f} 0\n")


def cloth(draw):
    size = draw.uniform(1, 2)
    return (f"[body cloth]\nshape = sheet\ndimensions = {size:.2f} 0 {size:.2f}\nsolver = cloth\n"
            f"cells = {draw.randrange(6000, 12000)}\ndrop = 1\n"
            "[body ball]\nshape = sphere\ndimensions = 0.6 0.6 0.6\nsolver = static\ndrop = 0\n")


KINDS = [fine, several, counted, struck, soft, ductile, cloth]


def long_shot(seed):
    draw = random.Random(seed)
    return f"[scene]\nframes = {draw.randint(36, 72)}\n" + KINDS[seed % len(KINDS)](draw)
