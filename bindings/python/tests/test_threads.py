"""Threads and forks. A deadlock ends the run through pytest's faulthandler_timeout."""

import multiprocessing
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from closeby import Changes, Error, Index


@pytest.fixture
def frames(random):
    return [random.uniform(0, 150, (count, 2)).astype(np.float32) for count in (30_000, 50_000)]


@pytest.fixture
def pair_counts(frames):
    return {Index(points).count_pairs(1) for points in frames}


@contextmanager
def meanwhile(*jobs):
    """Repeats each job on a thread of its own. They end with the block."""
    done, started = threading.Event(), threading.Barrier(len(jobs) + 1)

    def repeat(job):
        started.wait()
        job()
        while not done.is_set():
            job()

    with ThreadPoolExecutor(len(jobs)) as threads:
        futures = [threads.submit(repeat, job) for job in jobs]
        started.wait()
        try:
            yield
        finally:
            done.set()
    for future in futures:
        future.result()


def refill(index, frames):
    for points in frames:
        index.set(points)


def test_queries_see_whole_updates(frames, pair_counts):
    index, changes = Index(frames[0], 1, workers=2), Changes()
    nearest = {int(Index(points).nearest((9, 9))[1][0]) for points in frames}

    def batch():
        assert len(index.pairs(1)) in pair_counts

    def single():
        assert index.nearest((9, 9))[1][0] in nearest

    def track():
        changes.update(index, 0.2)

    with meanwhile(batch, batch, single, track, track, lambda: refill(index, frames)):
        for _ in range(8):
            refill(index, frames)


def test_close_beside_queries_and_updates(frames, pair_counts):
    def run(index, ran):
        try:
            while True:
                assert len(index.pairs(1)) in pair_counts
                ran.set()
                refill(index, frames)
        except Error as error:
            return error.status

    for _ in range(4):
        index, ran = Index(frames[0], 1), threading.Event()
        with ThreadPoolExecutor(3) as threads:
            futures = [threads.submit(run, index, ran) for _ in range(3)]
            ran.wait()
            index.close()
        assert [future.result() for future in futures] == ["closed"] * 3


def test_two_indexes_that_use_each_other(frames):
    a, b = Index(frames[0][:2000]), Index(frames[1][:2000])

    def step(index, obstacles):
        index.crowd_step(frames[0][:2000].copy(), 0.01, radius=1, speed=1, obstacles=obstacles)

    with meanwhile(lambda: step(a, b), lambda: step(b, a), lambda: b.pairs(1, a)):
        for _ in range(20):
            assert a.count_pairs(0, a) == 2000


@pytest.mark.parametrize(
    "call", [lambda index, points: index.set(points), lambda index, _: index.count_pairs(1)]
)
def test_the_gil_is_released(frames, call):
    index, go, ran = Index(frames[1]), threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the other thread runs only if this one lets go.
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            if not ran.is_set():
                call(index, frames[1])
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def run_in_forks(job):
    for _ in range(10):
        child = multiprocessing.get_context("fork").Process(target=job)
        child.start()
        child.join(60)
        child.kill()
        assert child.exitcode == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*is multi-threaded:DeprecationWarning")
class TestFork:
    def test_child_can_use_an_index_that_was_busy(self, frames, pair_counts):
        index = Index(frames[0], 1, workers=2)

        def in_child():
            assert len(index.pairs(1)) in pair_counts
            refill(index, frames)
            assert len(index.pairs(1)) in pair_counts
            index.close()

        with meanwhile(lambda: refill(index, frames), lambda: index.pairs(1)):
            run_in_forks(in_child)

    def test_child_inherits_no_half_done_update(self, frames):
        index, ids = Index(frames[1], structure="tree"), np.arange(0, 50_000, 2, dtype=np.uint32)
        points = frames[1][ids]

        def churn():
            index.remove(ids)
            index.insert(ids, points)

        def in_child():
            assert len(index.within((0, 0), 999)) == len(index)
            assert len(index) in {25_000, 50_000}

        with meanwhile(churn):
            run_in_forks(in_child)
