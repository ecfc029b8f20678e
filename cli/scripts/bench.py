"""Times `closeby pairs` from CSV to CSV beside NumPy and SciPy. Run it through bench.sh."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

# Each runs in a process of its own, which also keeps this one small: a child's peak memory is
# never reported below its parent's.
MAKE_TABLE = """
import sys, numpy
path, count = sys.argv[1], int(sys.argv[2])
side = (count / 0.382) ** 0.5  # The crowd scene's density: 1.2 neighbours within 1.
points = numpy.random.default_rng(1).uniform(0, side, (count, 2))
numpy.savetxt(path, points, fmt="%.6f", delimiter=",", header="x,y", comments="")
"""

# The peer's clock leaves out the start of Python and its imports, and it writes no distances.
PEER = """
import sys, time, numpy, scipy.spatial
start = time.perf_counter()
points = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
tree = scipy.spatial.cKDTree(points, balanced_tree=False, compact_nodes=False)
pairs = tree.query_pairs(1.0, output_type="ndarray")
numpy.savetxt(sys.argv[2], pairs, fmt="%d", delimiter=",", header="a,b", comments="")
print(time.perf_counter() - start)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(program: str, *arguments: object) -> str:
    return subprocess.check_output([sys.executable, "-c", program, *map(str, arguments)], text=True)


def run_closeby(program: str, table: Path, out: Path) -> Cost:
    out.unlink(missing_ok=True)
    command = [program, "pairs", str(table), "--radius", "1", "--out", str(out)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(program, command, os.environ), 0)
    if status != 0:
        sys.exit("closeby failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def pairs_in(path: Path) -> list[list[str]]:
    return sorted(line.split(",")[:2] for line in path.read_text().splitlines())


def print_row(job: str, ours: str, other: str, ratio: float, target: str, met: bool) -> None:
    print(f"| {job} | {ours} | {other} | {ratio:.1f}x | {target} | {'pass' if met else 'miss'} |")


def main(program: str, folder: Path) -> None:
    small, large = folder / "1m.csv", folder / "10m.csv"
    ours, theirs, other = folder / "ours.csv", folder / "theirs.csv", folder / "other.csv"
    print("Writing the tables", file=sys.stderr)
    python(MAKE_TABLE, small, 1_000_000)
    python(MAKE_TABLE, large, 10_000_000)
    os.sync()  # Or writing them to disk would compete with the timed runs.

    print("Timing", file=sys.stderr)
    small_runs, large_runs, peer_runs = [], [], []
    for _ in range(5):
        small_runs.append(run_closeby(program, small, ours))
        peer_runs.append(float(python(PEER, small, theirs)))
        large_runs.append(run_closeby(program, large, other))
    if pairs_in(ours) != pairs_in(theirs):
        sys.exit("closeby and SciPy disagree")

    one, ten, peer = median(small_runs), median(large_runs), statistics.median(peer_runs)
    print("| Job | closeby | Against | Ratio | Target | Verdict |\n|---|---|---|---|---|---|")
    ratio = peer / one.seconds
    peer_cell = f"loadtxt + query_pairs + savetxt: {peer:.2f} s"
    print_row("`pairs`, 1m rows", f"{one.seconds:.3f} s", peer_cell, ratio, "2x", ratio >= 2)
    for what, few, many, unit in [
        ("time", one.seconds, ten.seconds, "s"),
        ("memory", one.megabytes, ten.megabytes, "MiB"),
    ]:
        cells = f"{many:.3g} {unit}", f"1m rows: {few:.3g} {unit}"
        print_row(f"10m rows, {what}", *cells, many / few, "at most 12x", many <= 12 * few)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
