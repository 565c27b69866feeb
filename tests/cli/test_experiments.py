"""Coarse versions of the experiments of docs/validation.md, measured as the benchmark does."""
import json
import sys
import unittest

from harness import ROOT, SANITIZED, CrazeTest

sys.path.insert(0, str(ROOT / "tests" / "bench"))
try:
    import experiments
except ImportError:
    experiments = None


@unittest.skipUnless(experiments, "needs numpy")
@unittest.skipIf(SANITIZED, "they measure accuracy; the physics tests run the same code")
class Experiments(CrazeTest):
    def check(self, name, tets, *flags):
        self.craze("bake", ROOT / "examples" / "experiments" / f"{name}.ini", "-o", "out",
                   "--format", "ply", "--set", f"tets={tets}", *flags)
        figures = experiments.EXPERIMENTS[name](experiments.Bake(self.folder / "out"))
        self.assertEqual([figure for figure in figures if not figure.met], [])

    def test_a_pulled_bar_breaks_across_at_its_strength(self):
        self.check("bar", 3000)

    def test_a_bent_beam_cracks_at_mid_span(self):
        self.check("bend", 8000)

    def test_twisted_chalk_breaks_along_a_helix(self):
        self.check("torsion", 12000)

    def test_a_squeezed_disc_splits_along_the_load(self):
        for seed in 1, 3, 4:
            self.check("brazilian", 5000, "--set", f"seed={seed}", "--replace")

    def test_a_squeezed_disc_is_not_ground_up_whatever_its_flaws(self):
        for seed in 4, 5:
            self.craze("bake", ROOT / "examples" / "experiments" / "brazilian.ini", "-o", seed,
                       "--format", "none", "--tets", 5000, "--set", f"seed={seed}")
            report = json.loads((self.folder / str(seed) / "report.json").read_text())
            self.assertEqual(report["bodies"][0]["fragments"], 2)

    def test_cracks_leave_struck_notches_at_70_degrees(self):
        self.check("kalthoff", 10000)

    def test_a_fast_crack_branches(self):
        self.check("branching", 8000)
