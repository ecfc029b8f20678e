"""within, pairs and nearest, against answers that are worked out here."""

import itertools
import math

from harness import STRUCTURES, Case, distance, random_points, squared_length


def all_pairs(items, measure, radius):
    found = itertools.combinations(range(len(items)), 2)
    return [(a, b, gap) for a, b in found if (gap := measure(items[a], items[b])) <= radius]


def nearest(queries, points, k, skip_own):
    lines = []
    for row, query in enumerate(queries):
        others = [(distance(query, point), other) for other, point in enumerate(points)]
        kept = sorted(entry for entry in others if not (skip_own and entry[1] == row))[:k]
        lines += [(row, other, gap) for gap, other in kept]
    return lines


class Points(Case):
    def test_every_structure_gives_the_exact_answer(self):
        for header in ["x,y", "x,y,z"]:
            points = random_points(300, header.count(",") + 1)
            points += points[:5]
            name = self.table(header, points)
            pairs = all_pairs(points, distance, 2.5)
            within = sorted(pairs + [(b, a, gap) for a, b, gap in pairs])
            closest = nearest(points, points, 4, skip_own=True)
            for structure in STRUCTURES:
                with self.subTest(header=header, structure=structure):
                    options = [name, "--structure", structure]
                    found = self.answer("pairs", *options, "--radius", 2.5)
                    self.assertEqual(sorted(found), pairs)
                    found = self.answer("within", *options, "--radius", 2.5)
                    self.assertEqual(sorted(found), within)
                    self.assertEqual(self.answer("nearest", *options, "-k", 4), closest)

    def test_headers_and_shortest_digits(self):
        name = self.write("x,y\n0,0\n0.1,0\n9,9\n")
        self.assertEqual(self.output("pairs", name, "--radius", 1), "a,b,distance\n0,1,0.1\n")
        both = "id,neighbor,distance\n0,1,0.1\n1,0,0.1\n"
        self.assertEqual(self.output("within", name, "--radius", 1), both)
        self.assertEqual(self.output("nearest", name, "-k", 2, "--radius", 1), both)
        self.assertEqual(self.output("pairs", name, "--radius", 1, "--count"), "1\n")
        self.assertEqual(self.output("within", name, "--count", "--radius", 1), "2\n")

    def test_a_printed_distance_finds_its_item_again(self):
        name = self.table("x,y", random_points(2, side=1e9))
        printed = self.rows("nearest", name, "-k", 1)[1][2]
        self.assertEqual(self.output("pairs", name, "--radius", printed, "--count"), "1\n")
        less = math.nextafter(float(printed), 0)
        self.assertEqual(self.output("pairs", name, "--radius", less, "--count"), "0\n")

    def test_coordinates_are_not_narrowed(self):
        name = self.write("x,y\n5400000.001,0\n5400000.002,0\n5400000.01,0\n")
        self.assertEqual(self.output("pairs", name, "--radius", 0.002, "--count"), "1\n")

    def test_k_past_the_items_and_a_radius_of_zero(self):
        name = self.write("x,y\n0,0\n0,0\n2,0\n")
        self.assertEqual(len(self.answer("nearest", name, "-k", 200_000_000)), 6)
        self.assertEqual(
            self.answer("nearest", name, "-k", 2, "--radius", 0), [(0, 1, 0), (1, 0, 0)]
        )

    def test_no_items_and_one_item(self):
        for content in ["x,y\n", "x,y\n1,1\n"]:
            name = self.write(content)
            self.assertEqual(self.output("pairs", name, "--radius", 1), "a,b,distance\n")
            self.assertEqual(self.output("nearest", name, "-k", 3), "id,neighbor,distance\n")


class Sized(Case):
    def test_boxes(self):
        def gap(a, b):
            gaps = [max(a[axis] - b[2 + axis], b[axis] - a[2 + axis], 0) for axis in range(2)]
            return math.sqrt(squared_length(gaps))

        boxes = [(x, y, x + abs(w) / 5, y + abs(h) / 5) for x, y, w, h in random_points(200, 4)]
        name = self.table("min_x,min_y,max_x,max_y", boxes)
        self.assertEqual(self.rows("pairs", name)[0], ["a", "b"])
        overlapping = [(a, b) for a, b, _ in all_pairs(boxes, gap, 0)]
        self.assertEqual(sorted(self.answer("pairs", name)), overlapping)
        near = self.answer("pairs", name, "--radius", 0.5)
        self.assertEqual(sorted(near), all_pairs(boxes, gap, 0.5))

    def test_boxes_in_3d_and_under_other_names(self):
        rows = [(0, 0, 0, 1, 1, 1), (1, 1, 1, 2, 2, 2), (0, 0, 5, 0.5, 0.5, 6)]
        name = self.table("min_x,min_y,min_z,max_x,max_y,max_z", rows)
        self.assertEqual(self.answer("pairs", name), [(0, 1)])
        flat = self.answer("pairs", name, "--columns", "1,2,4,5")
        self.assertEqual(sorted(flat), [(0, 1), (0, 2)])

    def test_circles_are_not_their_boxes(self):
        name = self.write("x,y,radius\n0,0,1\n1.9,1.9,1\n-2,0,1\n")
        self.assertEqual(self.output("pairs", name), "a,b\n0,2\n")
        self.assertEqual(self.answer("pairs", name, "--points", "--radius", 2), [(0, 2, 2)])


class Queries(Case):
    def test_another_table_asks(self):
        points, queries = random_points(200), random_points(30, seed=2)
        options = [self.table("x,y", points), "--queries", self.table("x,y", queries, "q.csv")]
        everything = nearest(queries, points, len(points), skip_own=False)
        close = sorted(line for line in everything if line[2] <= 2)
        self.assertEqual(sorted(self.answer("within", *options, "--radius", 2)), close)
        found = self.answer("nearest", *options, "-k", 3)
        self.assertEqual(found, nearest(queries, points, 3, skip_own=False))

    def test_each_query_has_its_radius_unless_one_is_given(self):
        queries = self.write("x,y,radius\n0,0,1\n0,0,0.5\n", "q.csv")
        options = [self.write("x,y\n1,0\n"), "--queries", queries]
        self.assertEqual(self.answer("within", *options), [(0, 0, 1)])
        self.assertEqual(self.answer("within", *options, "--radius", 1), [(0, 0, 1), (1, 0, 1)])

    def test_queries_with_other_columns(self):
        items = self.write("name,a,b\nshop,3,4\n")
        options = ["nearest", items, "-k", 1, "--columns", "a,b", "--id", "name", "--queries"]
        queries = self.write("x,y\n0,0\n", "q.csv")
        self.refuses([*options, queries], "q.csv, line 1", '"a"')
        found = self.rows(*options, queries, "--query-columns", "x,y")
        self.assertEqual(found[1:], [["0", "shop", "5"]])

    def test_a_coordinate_of_the_queries_is_not_their_label(self):
        queries = self.write("x,y\n3,4\n", "q.csv")
        options = [self.write("n,x,y\nshop,0,0\n"), "-k", 1, "--id", 1, "--queries", queries]
        self.assertEqual(self.rows("nearest", *options)[1:], [["0", "shop", "5"]])

    def test_units_must_match_unless_the_columns_are_named(self):
        queries = self.write("x/cm,y/cm\n3,4\n", "q.csv")
        options = ["nearest", self.write("x (m),y (m)\n0,0\n"), "-k", 1, "--queries", queries]
        self.refuses(options, '"x/cm"', '"x (m)"')
        self.assertEqual(self.answer(*options, "--query-columns", "x,y"), [(0, 0, 5)])

    def test_dimensions_must_match(self):
        queries = self.write("x,y,z\n0,0,0\n", "q.csv")
        self.refuses(["nearest", self.write("x,y\n0,0\n"), "-k", 1, "--queries", queries], "3D")


class Groups(Case):
    def test_groups_are_searched_apart_and_ids_stay_file_rows(self):
        points = random_points(400)
        frames = [row * 7 % 40 - 3 for row in range(len(points))]
        rows = [(frame, *point) for frame, point in zip(frames, points, strict=True)]
        options = ["pairs", self.table("Frame,x,y", rows), "--by", "frame", "--radius", 4]
        close = all_pairs(points, distance, 4)
        expected = [(frames[a], a, b, gap) for a, b, gap in close if frames[a] == frames[b]]
        self.assertEqual(self.rows(*options)[0], ["Frame", "a", "b", "distance"])
        self.assertEqual(sorted(self.answer(*options)), sorted(expected))
        self.assertEqual(self.output(*options, "--count"), f"{len(expected)}\n")

    def test_a_whole_number_names_one_group_however_it_is_written(self):
        name = self.write("t,x,y\n10.0,0,0\n10,0,0\n1,0,0\n010,0,0\n")
        found = self.output("pairs", name, "--by", "t", "--radius", 1)
        self.assertEqual(found, "t,a,b,distance\n10.0,0,1,0\n")

    def test_queries_meet_the_group_of_their_name(self):
        items = self.write("t,x,y\na,1,0\nb,2,0\n")
        queries = self.write("x,y,t\n0,0,b\n0,0,c\n0,0,a\n", "q.csv")
        found = self.output("nearest", items, "-k", 5, "--by", "t", "--queries", queries)
        self.assertEqual(found, "t,id,neighbor,distance\nb,0,1,2\na,2,0,1\n")


class Streaming(Case):
    def test_an_answer_of_several_ranges_is_whole_and_the_same_on_any_threads(self):
        count = 1600
        name = self.table("x,y", [(row % 40, row // 40) for row in range(count)])
        for command, lines in [
            (["pairs", "--radius", 99], count * (count - 1) // 2),
            (["within", "--radius", 99], count * (count - 1)),
            (["nearest", "-k", 700], count * 700),
        ]:
            with self.subTest(command[0]):
                one, many = (self.output(*command, name, "--threads", n) for n in (1, 3))
                self.assertTrue(one == many)
                self.assertEqual(one.count("\n"), 1 + lines)
                self.assertEqual(len(set(one.splitlines())), 1 + lines)
