"""Runs the program that the variable CLOSEBY names, in a folder of each test's own."""

import csv
import io
import json
import math
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["CLOSEBY"])
ROOT = Path(__file__).resolve().parents[2]
STRUCTURES = ["default", "grid", "tree", "scan"]


def random_points(count, dims=2, side=10, seed=1):
    source = random.Random(seed)
    return [tuple(source.uniform(-side, side) for _ in range(dims)) for _ in range(count)]


def squared_length(gaps):
    """Each step is rounded, which sum() does not promise."""
    total = 0.0
    for gap in gaps:
        total += gap * gap
    return total


def distance(a, b):
    return math.sqrt(squared_length(p - q for p, q in zip(a, b, strict=True)))


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, content, name="in.csv"):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def table(self, header, rows, name="in.csv"):
        text = io.StringIO()
        csv.writer(text).writerows([header.split(","), *rows])
        return self.write(text.getvalue(), name)

    def start(self, *arguments, **options):
        return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, **options)

    def attempt(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": b"", **options}
        command = [PROGRAM, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, check=False, timeout=300, **options)

    def output(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def rows(self, *arguments):
        return list(csv.reader(io.StringIO(self.output(*arguments), newline="")))

    def answer(self, *arguments):
        """The lines below the header, as numbers."""
        return [tuple(map(float, row)) for row in self.rows(*arguments)[1:]]

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def refuses(self, arguments, *phrases, status=1):
        done = self.attempt(*arguments)
        message = done.stderr.decode()
        self.assertEqual((done.returncode, done.stdout), (status, b""), message)
        for phrase in phrases:
            self.assertIn(phrase, message)
