"""Runs a program for a benchmark."""
import os
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The silence is the longest wait for a line of its output.
Run = namedtuple("Run", "output cpu wall megabytes silence")


def run(command, folder):
    """Run a program, counting the CPU time of its children too."""
    times, text = [time.monotonic()], ""
    with subprocess.Popen([str(word) for word in command], cwd=folder, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True,
                          env={**os.environ, "OMP_NUM_THREADS": "1"}) as process:
        for line in process.stdout:
            times.append(time.monotonic())
            text += line
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    times.append(time.monotonic())
    if status:
        sys.exit(f"{command[0]} failed:\n{text[-2000:]}")
    return Run(text, usage.ru_utime + usage.ru_stime, times[-1] - times[0], usage.ru_maxrss / 1024,
               max(after - before for before, after in zip(times, times[1:])))
