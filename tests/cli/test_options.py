"""Wrong command lines get a message that names the fault, and status 2."""

from harness import Case

WRONG = {
    "": "closeby pairs",
    "neighbours": '"neighbours"',
    "pairs": "needs a FILE",
    "pairs in.csv": "--radius",
    "pairs in.csv in.csv": "no use for",
    "pairs in.csv --radius": "needs a value",
    "pairs in.csv --radius -1": '"-1"',
    "pairs in.csv --radius nan": '"nan"',
    "pairs in.csv --radius 1,5": "such as 0.5",
    "pairs in.csv --radius 1 -k 2": "no option -k",
    "pairs in.csv --json": "no option --json",
    "pairs in.csv --threads 65": "1 to 64",
    "pairs in.csv --structure heap": "grid, tree, scan",
    "pairs in.csv --columns x": "2 or 3",
    "pairs in.csv --columns x,x": "different",
    "pairs in.csv --cell-size 0": "above 0",
    "pairs in.csv --cell-size 1,2": "only compare",
    "pairs in.csv --capacity 1.5": "whole number",
    "pairs in.csv --separator ab": "tab, blank",
    "pairs in.csv --comments maybe": "yes or no",
    "pairs in.csv --decimal dot": "point or comma",
    "nearest in.csv": "-k 5",
    "nearest in.csv -k 0": '"0"',
    "nearest in.csv -k 1e12": "268435456",
    "nearest - -k 1 --queries -": "standard input",
    "nearest in.csv -k 1 --query-columns a,b": "--queries",
    "stats in.csv --scene crowd": "either",
    "stats in.csv --count 5": "--scene",
    "stats in.csv --group 5": "--by",
    "stats in.csv --bounds 0,0,0,1": "below its maximum",
    "stats in.csv --bounds 0,0,0,1,1,1": "4 numbers",
    "stats --scene nowhere": "plazas",
    "stats --scene crowd --id n": "FILE",
    "compare in.csv": "--radius",
    "compare in.csv -k 1 --sweep": "--scene",
    "compare --scene crowd --plot p.svg": "--sweep",
    "compare --scene crowd --step -k 1": "neither",
    "compare --scene boxes2d --step": "points",
    "draw in.csv --axes x,z": "2D",
    "draw in.csv --axes x,x": "such as x,z",
    "draw in.csv --at 1,1": "--radius or -k",
    "draw in.csv --at 1,1,1 -k 1": "2 numbers",
    "crowd in.csv": "no use for",
    "crowd --agents 1e9": "268435456",
    "crowd --rate 1e8": "limit",
    "crowd --out same --svg same": "both",
}


class Options(Case):
    def test_wrong_command_lines(self):
        self.write("x,y\n0,0\n")
        for line, words in WRONG.items():
            with self.subTest(line):
                self.refuses(line.split(), words, status=2)

    def test_version_and_help(self):
        self.assertRegex(self.output("--version"), r"\Acloseby \d+\.\d+\.\d+\n\Z")
        self.assertIn("treated as a plane", self.output("--help"))
        self.assertIn("--radius R", self.output("pairs", "--help"))

    def test_a_file_may_come_last_and_start_with_a_dash(self):
        self.write("x,y\n0,0\n0,0\n", "-a.csv")
        self.assertEqual(self.output("pairs", "--radius=1", "--count", "--", "-a.csv"), "1\n")
