"""Pictures are well-formed SVG, with each thing where it belongs."""

import re
from xml.etree import ElementTree

from harness import STRUCTURES, Case, distance, random_points
from test_instruments import QUICK, WORKED_EXAMPLE

SVG = "{http://www.w3.org/2000/svg}"


def layer(picture, name):
    return picture.find(f"{SVG}svg[@class='{name}']")


def marks(picture, name):
    """Where each dot or box of a layer starts, as shares of the view from its top left."""
    width, height = map(float, layer(picture, name).get("viewBox").split()[2:])
    found = []
    for path in layer(picture, name).iter(f"{SVG}path"):
        x = y = 0
        for step_x, step_y in re.findall(r"m(-?\d+) (-?\d+)", path.get("d")):
            x, y = x + int(step_x), y + int(step_y)
            found.append((x / width, y / height))
    return found


def words(picture):
    return [element.text for element in picture.iter(f"{SVG}text")]


class Pictures(Case):
    def draw(self, *arguments):
        self.output("draw", *arguments, "--out", "out.svg")
        return ElementTree.parse(self.folder / "out.svg").getroot()

    def test_items_and_cells(self):
        options = ["--bounds", "0,0,16,16", "--capacity", 2, "--max-depth", 4]
        picture = self.draw(self.table("x,y", WORKED_EXAMPLE), *options)
        self.assertEqual(len(marks(picture, "cells")), 13)
        self.assertEqual(len(marks(picture, "items")), 10)

    def test_projection_and_view(self):
        name = self.write("x,y,z\n1,99,3\n9,0,0\n")
        picture = self.draw(name, "--axes", "x,z", "--view", "0,0,4,4")
        self.assertEqual(marks(picture, "items"), [(0.25, 0.25)])

    def test_a_query(self):
        points = random_points(500)
        name = self.table("x,y", points)
        hits = sum(distance(point, (1, -2)) <= 2 for point in points)
        for structure in STRUCTURES:
            options = [name, "--structure", structure, "--at", "1,-2"]
            picture = self.draw(*options, "--radius", 2)
            self.assertIn(f"hits: {hits}", words(picture))
            self.assertEqual(len(marks(picture, "hits")), hits)
            self.assertLessEqual(set(marks(picture, "hits")), set(marks(picture, "candidates")))
            self.assertTrue(marks(picture, "visited"))
            self.assertEqual(len(marks(self.draw(*options, "-k", 7), "hits")), 7)

    def test_circles(self):
        picture = self.draw(self.write("x,y,radius\n2,2,1\n"), "--view", "0,0,4,4", "--size", 400)
        circle = layer(picture, "items").find(f"{SVG}circle")
        self.assertEqual([circle.get(key) for key in ("cx", "cy", "r")], ["800", "800", "400"])

    def test_labels_stay_text(self):
        name = self.write(b'n,x,y\n"<script>""&amp;</script>",0,0\n\x01\xff\xed\xa0\x80,1,1\n')
        found = words(self.draw(name, "--id", "n"))
        self.assertEqual(found[:2], ['<script>"&amp;</script>', "\ufffd" * 5])

    def test_odd_extents_give_finite_pictures(self):
        for rows in [[], [(3, 3)], [(1e18, 1e18)] * 2, [(0, 0), (1e-300, 0)], [(-1e18, 0), (1, 1)]]:
            for structure in STRUCTURES:
                options = ["--structure", structure, "--at", "0,0", "--radius", 1e18]
                picture = self.draw(self.table("x,y", rows), *options)
                self.assertNotRegex(ElementTree.tostring(picture), rb"\b(nan|inf)\b")

    def test_a_hundred_thousand_items_make_a_modest_file(self):
        for scene in ["plazas", "boxes2d"]:
            self.draw("--scene", scene, "--count", 100_000)
            self.assertLess((self.folder / "out.svg").stat().st_size, 3_000_000)

    def test_the_crowd_before_and_after(self):
        self.output("crowd", "--agents", 200, "--seconds", 5, "--svg", "out.svg")
        picture = ElementTree.parse(self.folder / "out.svg").getroot()
        before, after = (marks(picture, name) for name in ("before", "after"))
        self.assertEqual((len(before), len(after)), (200, 200))
        self.assertLess(max(after)[0] - min(after)[0], max(before)[0] - min(before)[0])

    def test_the_plot_of_a_sweep(self):
        for count in [1, 500]:
            options = ["--sweep", "--count", count, "--plot", "out.svg", *QUICK]
            self.assertIn("break-even", self.output("compare", "--scene", "even", *options))
            picture = ElementTree.parse(self.folder / "out.svg").getroot()
            self.assertEqual(len(picture.findall(f"{SVG}polyline")), 8)
