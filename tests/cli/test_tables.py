"""Tables as they are really saved. All the readable ones hold the same three points."""

import os

from harness import Case

ANSWER = "a,b,distance\n0,1,2.5\n"
PLAIN = "x,y\n0,0\n1.5,-2\n90,9\n"

READABLE = {
    "no final line break": PLAIN.strip(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": "x;y\n0;0\n1,500;-2\n90;9\n",
    "semicolons and exponents": "x;y\n0;0\n1.5e0;-2\n90;9\n",
    "decimal commas in quotes": 'x,y\n0,0\n"1,5",-2\n90,9\n',
    "decimal commas and tabs": "x\ty\n0\t0\n1,5\t-2\n90\t9\n",
    "tabs with an empty field": "n\tx\ty\n\t0\t0\na, b\t1.5\t-2\n\t90\t9\n",
    "blanks": "  x    y\n  0 \t 0\n 1.5  -2 \n 90    9\n",
    "blanks and quotes": '"a name" "x" "y"\n"b c"  0 0\nd 1.5 -2\n"" 90 9\n',
    "blanks and units": "X (m)  Y (m)\n0 0\n1.5 -2\n90 9\n",
    "quotes": '"x","y"\n"0","0"\n"1.5","-2"\n"90","9"',
    "line breaks in quotes": 'n,x,y\n"a\n# b\n7,7,7\n",0,0\n"""",1.5,-2\n5" nail,90,9\n',
    "other scripts": "名前,x,y\n東京,0,0\nМосква,1.5,-2\nقاهرة,90,9\n",
    "Latin-1": b"n,x,y\nK\xf6ln,0,0\n\xe9,1.5,-2\nc,90,9\n",
    "case and padding": " X , Y\u00a0\n0 , 0\n1.5,\u00a0-2\n90, 9\n",
    "units": PLAIN.replace("x,y", "x/cm,Y [cm]"),
    "blank rows": "\n\nx,y\n\n0,0\n,\n  \n1.5,-2\n90,9\n\n,,\n",
    "titles": 'Plot of x and y\n"Survey\nVersion,2\n,,\nsep=,\n' + PLAIN,
    "comments": '# x,y are "metres\nx,y\n# y,x\n0,0\n#7,7\n1.5,-2\n  # end\n90,9\n',
    "commented header": "#X,Y,Z: metres\n\n#ID\tX\tY\n1\t0\t0\n2\t1.5\t-2\n3\t90\t9\n",
    "commented header and blanks": "# id x/cm y/cm\n# of x and y\n1 0 0\n2 1.5 -2\n3 90 9\n",
    "a column named #": "#,x,y\n1,0,0\n2,1.5,-2\n3,90,9\n",
    "no header": PLAIN[4:],
    "no header, with a title": "A survey\n# of x and y\n" + PLAIN[4:],
    "no header, decimal commas": "0,0 0,0\n1,5 -2\n90 9\n",
    "no header, with a remark": "# some points\n0 0\n1.5 -2\n90 9\n",
    "no header, in 3D": "0 0 7\n1.5 -2 7\n90 9 7\n",
    "extra columns": ",y,note,x\n0,0,a,0\n1,-2,,1.5\n2,9,c,90\n",
    "an item called Total": "n,x,y\n#N/A,0,0\nb,1.5,-2\nTotal,90,9\n",
    "trailing separators": "x,y,\n0,0,\n1.5,-2\n90,9,,\n",
    "signs and exponents": "x,y\n-0,+.0\n15E-1,\u22122.\n9e1,009\n",
}

# The table, the place that the message must name, and words of its advice.
REFUSED = {
    "empty coordinate": ("x,y\n0,0\n1,\n", "line 3, column 2", "y is empty"),
    "text": ("x,y\r\n\r\nn/a,0\r\n", "line 3, column 1", '"n/a"'),
    "units in a cell": ("x,y\n0,0\n1 m,0\n", "line 3, column 1", "not a plain number"),
    "thousands": ('x,y\n0,"1,202.18"\n', "line 2, column 2", "thousands"),
    "spreadsheet error": ("x,y\n#DIV/0!,1\n0,0\n", "line 2, column 1", '"#DIV/0!"'),
    "spreadsheet errors": ("1;2\n#N/A;#N/A\n", "line 2, column 1", '"#N/A"'),
    "totals": ("n,x,y\na,1,2\nb,3,4\nTotal,4,6\n\n", "line 4", "totals"),
    "NaN": ("x,y\n0,0\nNaN,1\n", "line 3, column 1", "finite"),
    "infinity": ("x,y\n0,-inf\n", "line 2, column 2", "finite"),
    "overflow": ("x,y\n0,1e999\n", "line 2, column 2", "finite"),
    "past the limit": ("x,y\n3e30,0\n", "line 2, column 1", "1e18"),
    "short row": ("x,y,n\n0,0,a\n1,1\n", "line 3, column 3", "header on line 1 has 3"),
    "short first row": ("x,y\n0\n1,1\n", "line 2, column 2", "1 field,"),
    "long row": ("x,y\n1,5,2,5\n", "line 2, column 3", "4 fields"),
    "after a line break in quotes": ('n,x,y\n"a\nb",0,0\nc,?,0\n', "line 4, column 2", '"?"'),
    "open quote": ('x,y,n\n0,0,"a\n1,1,b\n', "line 2, column 3", "quote"),
    "open quote above another": ('n,x,y\n"a,0,0\nb,1,1\n"c",2,2\n', "line 2, column 1", "quote"),
    "other names": ("east,north\n0,0\n", "line 1", "--columns"),
    "degrees": ("name,Latitude,Longitude\na,1,2\n", "line 1", "--columns longitude,latitude"),
    "degrees in a comment": ("# lat lon\n1 2\n", "line 1", "--columns lon,lat"),
    "other names in a comment": ("# id east north\n1 2 3\n", "line 1", "--columns"),
    "a comment that names too few": ("# x y\n1 2 3\n", "line 2, column 3", "3 fields"),
    "two columns for x": ("x,y,X (px)\n0,0,0\n", "line 1, column 3", "columns 1 and 3"),
    "mixed units": ("x/m,y/cm\n0,0\n", "line 1, column 2", "units"),
    "many bare columns": ("1,2,3,4\n", "line 1", "--columns 1,2"),
    "broken first bare row": ("1,?\n3,4\n", "line 1, column 2", '"?"'),
    "short first bare row": ("1\n3,4\n", "line 1, column 2", "1 field"),
    "rows above the header": ("a,1,2\nn,x,y\nb,3,4\n", "line 1", "--skip 1"),
    "header again": ("x,y\n1,2\nx,y\n3,4\n", "line 3, column 1", '"x"'),
    "thousands or decimals": ('x,y\n"1,234",5\n', "line 2, column 1", "--decimal comma"),
    "thousands or decimal points": ("x;y\n999;0\n1.000;0\n", "line 3, column 1", "--decimal point"),
    "an unusual separator": ("x|y\n0|0\n", "line 1", "--separator"),
    "both decimal marks": ("x;y\n1.234;5\n6;7,5\n", "line 2, column 1", "line 3"),
    "label or comment": ("n,x,y\na,0,0\n#f00,1,1\n", "line 3", "--comments"),
    "inverted box": ("min_x,min_y,max_x,max_y\n0,2,1,1\n", "line 2, column 4", "minimum"),
    "half a third axis": ("min_x,min_y,min_z,max_x,max_y\n0,0,0,1,1\n", "line 1", "max_z"),
    "negative radius": ("x,y,radius\n0,0,-1\n", "line 2, column 3", "negative"),
    "UTF-16": (PLAIN.encode("utf-16"), "line 1", "UTF-8"),
    "UTF-16 with no mark": (PLAIN.encode("utf-16-be"), "line 1", "UTF-8"),
    "workbook": (b"PK\3\4....", "line 1", "as CSV"),
    "nothing": ("\n \n", "line 1", "no table"),
}


class Tables(Case):
    def pairs(self, content, *options):
        return self.output("pairs", self.write(content), "--radius", 3, *options)

    def test_readable(self):
        for name, content in READABLE.items():
            with self.subTest(name):
                self.assertEqual(self.pairs(content), ANSWER)
                self.assertEqual(len(self.answer("nearest", "in.csv", "-k", 1)), 3)

    def test_refused(self):
        for name, (content, place, advice) in REFUSED.items():
            with self.subTest(name):
                arguments = ["pairs", self.write(content), "--radius", 3]
                self.refuses(arguments, f"in.csv, {place}", advice)

    def test_options_settle_what_is_in_doubt(self):
        for content, *options in [
            ("lat,lon\n0,0\n1.5,-2\n90,9\n", "--columns", "LON, lat"),
            ("x,X,y\n7,0,0\n7,1.5,-2\n7,90,9\n", "--columns", "X,y"),
            ("n,p,q\na,0,0\nb,1.5,-2\nc,90,9\n", "--columns", "2,3"),
            ("a,0,0,5\nb,1.5,-2,5\nc,90,9,5\n", "--columns", "2,3"),
            ("x\ty\n0\t0\n1,500\t-2\n90\t9\n", "--decimal", "comma"),
            ("x;y\n0;0\n1.500;-2\n90;9\n", "--decimal", "point"),
            ("#a,1,1\na,0,0\nb,1.5,-2\n", "--columns", "2,3", "--comments", "yes"),
            ("n,x,y\n#a,0,0\n#b,1.5,-2\n", "--comments", "no"),
            ("n,x,y\n#a,1,1\na,0,0\nb,1.5,-2\n", "--comments", "yes"),
            ("3 2\n" + PLAIN, "--skip", 1),
            (PLAIN.replace(",", "|"), "--separator", "|"),
        ]:
            with self.subTest(options):
                self.assertEqual(self.pairs(content, *options), ANSWER)

    def test_options_that_leave_a_doubt(self):
        for content, words, *options in [
            ("7,0,0\n8,1,0\n", "--columns 2,3", "--id", 1),
            ("7,0,0\n7,1,0\n", "--columns 2,3", "--by", 1),
            ("#a,0,0\nb,1,0\n", "--comments", "--columns", "2,3"),
            ("a,,\nb,1,0\n", "line 1, column 2", "--columns", "2,3"),
            (PLAIN, "chosen twice", "--columns", "x,1"),
            (PLAIN, "chosen twice", "--columns", "x,y,X"),
            (PLAIN, "despite --decimal comma", "--decimal", "comma"),
            ("x;y\n1,5;0\n", "despite --decimal point", "--decimal", "point"),
            ("min_x,min_y,max_x,max_y\n0,0,1,1\n", "named x and y in", "--points"),
        ]:
            with self.subTest(content=content, options=options):
                self.refuses(["pairs", self.write(content), "--radius", 3, *options], words)

    def test_missing_columns_are_named(self):
        name = self.write("t,x,y\n,0,0\n")
        for option, value, words in [
            ("--columns", "x,w", '"w"'),
            ("--id", "who", '"who"'),
            ("--by", "when", '"when"'),
            ("--by", "t", "line 2, column 1"),
        ]:
            self.refuses(["pairs", name, "--radius", 1, option, value], words)

    def test_standard_input_in_another_locale(self):
        environment = {**os.environ, "LC_ALL": "de_DE.UTF-8"}
        found = self.output("pairs", "-", "--radius", 2.5, input=PLAIN.encode(), env=environment)
        self.assertEqual(found, ANSWER)

    def test_unreadable_files(self):
        self.refuses(["pairs", "absent.csv", "--radius", 1], "absent.csv", "No such file")
        self.refuses(["pairs", ".", "--radius", 1], "directory")

    def test_threads_that_start_inside_quotes_change_nothing(self):
        label = "\n".join(["a,1,1"] * 50)
        name = self.table("n,x,y", [(label, row, 0) for row in range(4001)])
        for threads in range(1, 6):
            found = self.output("pairs", name, "--radius", 1, "--count", "--threads", threads)
            self.assertEqual(found, "4000\n")

    def test_the_first_fault_of_a_long_table_is_reported(self):
        rows = [(row, "?" if row in (70_000, 99_000) else 0) for row in range(100_000)]
        arguments = ["pairs", self.table("x,y", rows), "--radius", 1, "--threads", 4]
        self.refuses(arguments, "line 70002, column 2")

    def test_messages_hold_no_terminal_codes(self):
        done = self.attempt("pairs", self.write("x,y\n1,\x1b[2J\n"), "--radius", 1)
        self.assertIn(b'"?[2J"', done.stderr)
