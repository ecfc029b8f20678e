"""Times closeby beside SciPy's cKDTree, and beside the same calls from C. Run it with bench.sh.

The two sides of a row take turns on one thread, and the ratio is that of their medians.
"""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import closeby
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

COUNT = 100_000
K = 5
LEAF_SIZES = (8, 16, 32)
Floats = NDArray[np.floating]
Job = Callable[[], Any]


class Scene(NamedTuple):
    positions: Floats
    upper: Floats | None
    radius: float


class Frames:
    """bindings/frames.c: the scenes, and the frames in C."""

    def __init__(self, path: str) -> None:
        text, pointer = ctypes.c_char_p, ctypes.c_void_p
        count, double = ctypes.c_uint32, ctypes.c_double
        self._c = ctypes.CDLL(path)
        self._c.frames_scene.argtypes = [text, count, pointer, pointer]
        self._c.frames_scene.restype = double
        self._c.frames_begin.argtypes = [double, ctypes.c_int]
        self._c.frames_run.argtypes = [text, count, pointer, pointer, double]
        self._c.frames_run.restype = ctypes.c_int64

    def scene(self, name: str) -> Scene:
        lower, upper = np.empty((2, COUNT, 2), np.float32)
        radius = self._c.frames_scene(name.encode(), COUNT, lower.ctypes.data, upper.ctypes.data)
        check(radius >= 0, f"there is no scene {name}")
        return Scene(lower, upper if name.startswith("boxes") else None, radius)

    def job(self, query: str, scene: Scene, hint: float, distances: bool) -> Job:
        check(self._c.frames_begin(hint, distances) == 0, "no index could be made in C")
        upper = None if scene.upper is None else scene.upper.ctypes.data
        arguments = query.encode(), COUNT, scene.positions.ctypes.data, upper, scene.radius
        return lambda: self._c.frames_run(*arguments)


def check(condition: bool | np.bool, fault: str) -> None:
    if not condition:
        sys.exit(f"bench: {fault}")


def race(jobs: Sequence[Job], rounds: int) -> list[float]:
    """The median seconds of each job."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            started = perf_counter()
            job()
            taken.append(perf_counter() - started)
    return [median(taken) for taken in times]


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.2f} ms" if seconds > 1e-4 else f"{seconds * 1e9:.0f} ns"


def row(job: str, ours: float, peer: str, theirs: float, ratio: str, target: str, met: bool) -> str:
    cells = job, duration(ours), f"{peer} {duration(theirs)}", ratio, target
    return f"| {' | '.join(cells)} | {'pass' if met else 'miss'} |"


def beside_scipy(name: str, jobs: Sequence[Job], target: int, calls: int = 1) -> str:
    """`jobs` holds closeby's, then cKDTree's at each leaf size. The fastest of those counts."""
    ours, *peers = (seconds / calls for seconds in race(jobs, rounds=5))
    ratio = min(peers) / ours
    return row(name, ours, "cKDTree", min(peers), f"{ratio:.1f}x", f"{target}x", ratio >= target)


def build_tree(points: Floats, leaf_size: int) -> Any:
    """With the options that build fastest."""
    return cKDTree(points, leaf_size, compact_nodes=False, balanced_tree=False)


def for_each_leaf_size(job: Callable[[int], Any]) -> list[Job]:
    return [partial(job, leaf_size) for leaf_size in LEAF_SIZES]


def pairs_row(points: Floats, radius: float) -> str:
    wide = points.astype(np.float64)

    def ours() -> NDArray[np.uint32]:
        return closeby.Index(points, radius).pairs(radius)

    def theirs(leaf_size: int, reach: float = radius) -> Any:
        return build_tree(wide, leaf_size).query_pairs(reach, output_type="ndarray")

    # cKDTree works in float64, so a pair at the very edge may differ from float32's answer.
    margin = 4 * float(np.finfo(points.dtype).eps) * radius
    inner, found, outer = (
        pairs @ np.array([COUNT, 1])
        for pairs in (theirs(16, radius - margin), ours(), theirs(16, radius + margin))
    )
    check(np.isin(inner, found).all() and np.isin(found, outer).all(), "the pairs differ")
    name = f"build + pairs, packed 100k, {points.dtype}"
    return beside_scipy(name, [ours, *for_each_leaf_size(theirs)], target=10)


def nearest_row(points: Floats) -> str:
    wide = points.astype(np.float64)

    def ours() -> Any:
        return closeby.Index(points).all_nearest(K)

    def theirs(leaf_size: int) -> Any:
        tree = build_tree(wide, leaf_size)
        return tree.indices, tree.query(wide[tree.indices], K + 1)[0]  # In its own leaf order.

    order, distances = theirs(16)
    check(np.allclose(ours()[0][order], distances[:, 1:], 1e-6, 0), "the nearest differ")
    name = f"build + 5 nearest, plazas 100k, {points.dtype}"
    return beside_scipy(name, [ours, *for_each_leaf_size(theirs)], target=10)


def single_rows(points: Floats, radius: float) -> Iterator[str]:
    random = np.random.default_rng(1)
    centers = list(random.choice(points, 10_000) + random.uniform(-radius, radius, (10_000, 2)))
    trees = [cKDTree(points, leaf_size) for leaf_size in LEAF_SIZES]
    hinted, unhinted = closeby.Index(points, radius), closeby.Index(points)

    def ask_all(query: Callable[[Any, Any], Any], argument: float) -> None:
        for center in centers:
            query(center, argument)

    def timed(name: str, queries: Sequence[Callable[[Any, Any], Any]], argument: float) -> str:
        jobs = [partial(ask_all, query, argument) for query in queries]
        return beside_scipy(f"one query, {name}, plazas 100k", jobs, target=5, calls=len(centers))

    for center in centers[:500]:
        expected = sorted(trees[0].query_ball_point(center, radius))
        check(sorted(hinted.within(center, radius)) == expected, "the hits differ")
        nearest = unhinted.nearest(center, K)[0], trees[0].query(center, K)[0]
        check(np.allclose(*nearest, 1e-12, 0), "the nearest differ")
    yield timed("within", [hinted.within, *(tree.query_ball_point for tree in trees)], radius)
    for k in (1, K):
        yield timed(f"{k} nearest", [unhinted.nearest, *(tree.query for tree in trees)], k)


def beside_c(frames: Frames, query: str, scene_name: str) -> str:
    """A settled frame: the same index is filled again, and asked."""
    points, upper, radius = scene = frames.scene(scene_name)
    is_nearest = query.endswith("nearest")
    hint = 0.0 if is_nearest else radius
    index = closeby.Index(radius=hint, dtype=np.float32)
    items = points if upper is None else closeby.Boxes(points, upper)
    ask = getattr(index, query)
    arguments = [points] * query.startswith("batch") + [K if is_nearest else radius]

    def in_python() -> int:
        index.set(items)
        answer = ask(*arguments)
        return int(answer[1].size if is_nearest else getattr(answer, "total", len(answer)))

    in_c = frames.job(query, scene, hint, distances=is_nearest)
    check(in_python() == in_c(), f"{query} differs from C")
    ours, theirs = race([in_python, in_c], rounds=41)
    name, ratio = f"set + {query}, {scene_name} 100k", ours / theirs
    return row(name, ours, "C", theirs, f"{ratio:.2f}x the time", "1.15x", ratio <= 1.15)


def rows(frames: Frames) -> Iterator[str]:
    packed, plazas = frames.scene("packed"), frames.scene("plazas")
    for dtype in (np.float32, np.float64):
        yield pairs_row(packed.positions.astype(dtype), packed.radius)
        yield nearest_row(plazas.positions.astype(dtype))
    yield from single_rows(plazas.positions.astype(np.float64), plazas.radius)
    for query in ("pairs", "all_within", "batch_within"):
        yield beside_c(frames, query, "packed")
    for query in ("all_nearest", "batch_nearest"):
        yield beside_c(frames, query, "plazas")
    yield beside_c(frames, "pairs", "boxes2d")


if __name__ == "__main__":
    print("| Job | closeby | Peer | Ratio | Target | Verdict |\n|---|---|---|---|---|---|")
    for line in rows(Frames(sys.argv[1])):
        print(line, flush=True)
