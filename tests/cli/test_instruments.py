"""stats, compare and crowd. Times are only checked against each other's arithmetic."""

import csv
import itertools
import math
import re
import statistics

from harness import Case, distance, random_points

QUICK = ["--seconds", 0.001]
WORKED_EXAMPLE = [
    (2.5, 2), (13, 3.5), (3.2, 12.8), (6, 7), (2, 9),
    (11.6, 11.2), (11.9, 11.5), (11.7, 11.4), (12, 11.1), (11.8, 11.3),
]  # fmt: skip


class Stats(Case):
    def test_the_worked_example(self):
        name = self.table("x,y", WORKED_EXAMPLE)
        options = ["stats", name, "--bounds", "0,0,16,16", "--capacity", 2, "--max-depth", 4]
        stats = self.json(*options)
        self.assertEqual(
            [stats[key] for key in ("structure", "leaves", "depth", "largest_cell")],
            ["tree", 13, 4, 4],
        )
        self.assertEqual(stats["fullest"], {"min": [11, 11], "max": [12, 12], "item": "5"})
        cells = {bucket["min_items"]: bucket["cells"] for bucket in stats["histogram"]}
        self.assertEqual(sum(cells.values()), 13)
        self.assertEqual(13 - cells[0], stats["occupied_cells"])
        self.assertRegex(self.output(*options), r"(?s)leaves +13\n.*4-7 +1 #")

    def test_a_scene_and_the_reason(self):
        stats = self.json("stats", "--scene", "crowd", "--count", 100_000)
        self.assertEqual((stats["items"], stats["structure"]), (100_000, "grid"))
        self.assertIsInstance(stats["items"], int)
        self.assertTrue(stats["reason"])

    def test_labels_are_escaped(self):
        name = self.write(b'n,x,y\n"a""\\\n\xff\xc3\xa9",0,0\n')
        self.assertEqual(self.json("stats", name, "--id", "n")["fullest"]["item"], 'a"\\\n\ufffdé')

    def test_one_group(self):
        name = self.write("t,x,y\na,0,0\nb,0,0\nb,1,1\n")
        self.assertEqual(self.json("stats", name, "--by", "t")["items"], 2)
        self.assertEqual(self.json("stats", name, "--by", "t", "--group", "a")["items"], 1)
        self.refuses(["stats", name, "--by", "t", "--group", "c"], '"c"')

    def test_no_items(self):
        self.assertEqual(self.json("stats", self.write("x,y\n"))["occupied_cells"], 0)


class Compare(Case):
    def test_every_structure_runs_and_the_counts_are_true(self):
        points = random_points(400)
        close = sum(distance(a, b) <= 1 for a, b in itertools.permutations(points, 2))
        report = self.json("compare", self.table("x,y", points), "--radius", 1, *QUICK)
        self.assertEqual((report["found"], report["precision"]), (close, "double"))
        named = {entry["name"]: entry for entry in report["contenders"]}
        self.assertEqual(len(named), 10)
        self.assertLessEqual({"scan", "grid, cell 2", "tree, capacity 8"}, set(named))
        # On a machine that stalls, any but the default may be cut off.
        self.assertFalse(named["default"]["cut_off"])
        expected = {
            "scan": {"candidates_tested": 400 * 400},
            "grid, cell 2": {"cell_size": 2},
            "tree, capacity 8": {"capacity": 8},
        }
        for name, entry in named.items():
            if entry["cut_off"]:
                continue
            self.assertLessEqual(expected.get(name, {}).items(), entry.items())
            self.assertGreaterEqual(entry["candidates_tested"], close)
            self.assertGreaterEqual(entry["p95_ms"], entry["frame_ms"])
        self.assertIn(report["best"], named)

    def test_it_ends_with_options_in_c(self):
        text = self.output("compare", self.table("x,y,z", random_points(99, 3)), "-k", 3, *QUICK)
        last = text.splitlines()[-1]
        self.assertRegex(last, r"closeby_options options = \{\.dims = 3, .*CLOSEBY_DOUBLE.*\};")

    def test_chosen_contenders_and_a_sample(self):
        options = ["--structure", "grid", "--cell-size", "10,25", "--sample", 50, *QUICK]
        report = self.json("compare", "--scene", "plazas", "--count", 500, "-k", 5, *options)
        names = [entry["name"] for entry in report["contenders"]]
        self.assertEqual(names, ["default", "grid, cell 10", "grid, cell 25"])
        self.assertEqual(report["found"], 250)

    def test_boxes_and_queries(self):
        items = self.write("min_x,min_y,max_x,max_y\n0,0,2,2\n1,1,3,3\n8,8,9,9\n")
        self.assertEqual(self.json("compare", items, *QUICK)["found"], 2)
        queries = self.write("x,y\n8.5,8.5\n", "q.csv")
        self.assertEqual(self.json("compare", items, "--queries", queries, *QUICK)["found"], 1)

    def test_a_hopeless_contender_is_cut_off(self):
        # The scan has 9e10 distances to work out, against the default's few million.
        options = ["--count", 300_000, "--structure", "scan", *QUICK]
        self.assertRegex(self.output("compare", "--scene", "crowd", *options), r"scan +cut off")

    def test_a_sweep_reports_what_its_times_imply(self):
        options = ["--sweep", "--step", "--count", 4000, *QUICK]
        report = self.json("compare", "--scene", "crowd", *options)
        sizes = [size["items"] for size in report["sizes"]]
        self.assertEqual(sizes, [16, 32, 64, 125, 250, 500, 1000, 2000, 4000])
        entries = zip(*(size["contenders"] for size in report["sizes"]), strict=True)
        finished = [
            {n: run for n, run in zip(sizes, runs, strict=True) if not run["cut_off"]}
            for runs in entries
        ]
        self.assertEqual(list(finished[0]), sizes)
        for growth, own in zip(report["growth"], finished, strict=True):
            self.check_slope(growth["slope"], own)
            self.check_break_even(growth, own, scan=finished[1])

    def check_slope(self, slope, runs):
        settled = [n for n in runs if n >= 1000]
        sizes = settled if len(settled) >= 2 else list(runs)
        if len(sizes) < 2:
            self.assertIsNone(slope)
            return
        times = [math.log(runs[n]["frame_ms"]) for n in sizes]
        line = statistics.linear_regression([math.log(n) for n in sizes], times)
        self.assertAlmostEqual(slope, line.slope)

    def check_break_even(self, growth, runs, scan):
        # A default that chose the scan does not lose to it, whatever the clock says.
        lost = [
            n
            for n, run in runs.items()
            if run["structure"] != "scan" and n in scan and run["frame_ms"] > scan[n]["frame_ms"]
        ]
        last = max(lost, default=0)
        ahead = [n for n in runs if n > last]
        if growth["name"] == "scan" or not ahead:
            self.assertIsNone(growth["break_even"])
        else:
            self.assertTrue(last <= growth["break_even"] <= ahead[0], growth)


class Crowd(Case):
    def test_the_report_describes_the_positions(self):
        report = self.output("crowd", "--agents", 400, "--seconds", 15, "--out", "out.csv")
        with open(self.folder / "out.csv") as file:
            agents = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(file)]
        gap = min(itertools.starmap(distance, itertools.combinations(agents, 2)))
        cells = {(math.floor(x), math.floor(y)) for x, y in agents}
        self.assertEqual(len(agents), 400)
        self.assertGreater(gap, 0.7)
        self.assertLess(max(math.hypot(*agent) for agent in agents), 14)
        self.assertAlmostEqual(float(re.search(r"smallest gap +(\S+)", report)[1]), gap, delta=1e-3)
        self.assertRegex(
            report, rf"mean step .* ms\np95 step .* ms\noccupied cells +{len(cells)}\n"
        )

    def test_the_seed_decides_and_threads_do_not(self):
        options = ["crowd", "--agents", 3000, "--seconds", 0.5, "--out", "-"]
        first = self.output(*options, "--threads", 1)
        self.assertTrue(first.startswith("x,y\n"))
        self.assertTrue(first == self.output(*options, "--threads", 3))
        self.assertFalse(first == self.output(*options, "--seed", 2))
