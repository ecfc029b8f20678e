"""Labels, and what happens when writing fails."""

import os
import resource
import signal
import subprocess
import time
import unittest

from harness import Case

CLOSE_PAIR = "x,y\n0,0\n1,0\n"
ANSWER = "a,b,distance\n0,1,1\n"


class Labels(Case):
    def printed(self, labels, option):
        name = self.table("n,x,y", [(label, 0, 0) for label in labels for _ in range(2)])
        firsts = [row[0] for row in self.rows("nearest", name, "-k", 1, option, "n")[1:]]
        return firsts[::2]

    def test_labels_stay_as_they_are(self):
        labels = [
            "00501",
            "a,b",
            'say "hi"',
            "two\nlines",
            "a;b",
            "東京",
            "-5",
            "1e3",
            "x" * 70_000,
        ]
        for option in ["--id", "--by"]:
            self.assertEqual(self.printed(labels, option), labels)

    def test_formulas_are_made_text(self):
        labels = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\n=A1", "-inf"]
        for option in ["--id", "--by"]:
            self.assertEqual(self.printed(labels, option), ["'" + label for label in labels])

    def test_the_name_of_the_group_column_too(self):
        name = self.write("=A1,x,y\n")
        self.assertEqual(self.rows("pairs", name, "--radius", 1, "--by", 1)[0][0], "'=A1")


class Files(Case):
    def setUp(self):
        super().setUp()
        self.out = self.folder / self.write("before", "out.csv")

    def assert_untouched(self):
        self.assertEqual(self.out.read_text(), "before")
        self.assertEqual(sorted(os.listdir(self.folder)), ["in.csv", "out.csv"])

    def crowded(self, count):
        return self.table("x,y", [(0, 0)] * count)

    def test_out_replaces_the_file_behind_a_link_and_keeps_its_mode(self):
        self.out.chmod(0o640)
        (self.folder / "link").symlink_to("out.csv")
        printed = self.output("pairs", self.write(CLOSE_PAIR), "--radius", 1, "--out", "link")
        self.assertEqual((printed, self.out.read_text()), ("", ANSWER))
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)

    def test_bad_input_leaves_it(self):
        name = self.write("x,y\n0,?\n")
        for command in ["pairs", "draw", "stats", "compare"]:
            self.refuses([command, name, "--radius", 1, "--out", "out.csv"], "line 2")
            self.assert_untouched()

    def test_running_out_of_room_leaves_it(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        arguments = ["pairs", self.crowded(500), "--radius", 1, "--out", "out.csv"]
        done = self.attempt(*arguments, preexec_fn=limit)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write out.csv", done.stderr)
        self.assert_untouched()

    def test_a_signal_leaves_it(self):
        self.write("")
        with self.start("pairs", "-", "--out", "out.csv", stdin=subprocess.PIPE) as running:
            # More than a pipe holds, so that the program is reading once this returns.
            running.stdin.write(b"\n" * 2_000_000)
            running.stdin.flush()
            self.assertEqual(len(os.listdir(self.folder)), 3)
            running.terminate()
            self.assertEqual(running.wait(), -signal.SIGTERM)
        self.assert_untouched()

    def test_the_input_is_never_the_output(self):
        self.refuses(["pairs", "out.csv", "--out", "./out.csv"], "is an input", status=2)
        with open(self.out) as source:
            done = self.attempt("pairs", "-", "--out", "out.csv", stdin=source, input=None)
        self.assertIn(b"is an input", done.stderr)

    def test_two_outputs_never_share_a_place(self):
        self.write("")
        for first, second in [("new", "./new"), ("out.csv", "./out.csv"), ("-", "-")]:
            self.refuses(["crowd", "--out", first, "--svg", second], "both", status=2)
            self.assert_untouched()

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_failure_of_another_output_leaves_it(self):
        self.write("")
        crowd = ["crowd", "--agents", 9, "--seconds", 1, "--svg", "out.csv"]
        self.assertEqual(self.attempt(*crowd, "--out", "/dev/full").returncode, 1)
        with open("/dev/full", "wb") as full:
            self.assertEqual(self.attempt(*crowd, stdout=full).returncode, 1)
        self.assert_untouched()

    def test_a_closed_pipe_does_not_cost_the_other_output(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        crowd = ["crowd", "--agents", 9, "--seconds", 1, "--svg", "-", "--out", "out.csv"]
        self.assertEqual(self.attempt(*crowd, stdout=writer).returncode, 0)
        self.assertEqual(len(self.out.read_text().splitlines()), 10)

    def test_a_missing_folder(self):
        arguments = ["pairs", self.write(CLOSE_PAIR), "--radius", 1, "--out", "no/out.csv"]
        self.refuses(arguments, "cannot write no/out.csv")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_disk_is_an_error(self):
        name = self.crowded(300)
        for arguments in [["pairs"], ["pairs", "--count"], ["draw"], ["stats"]]:
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                done = self.attempt(*arguments, name, "--radius", 1, stdout=full)
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"No space left", done.stderr)

    def test_five_billion_pairs_start_at_once_and_a_closed_pipe_is_quiet(self):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.start("pairs", self.crowded(100_000), "--radius", 1, **pipes) as running:
            self.assertEqual(running.stdout.readline(), b"a,b,distance\n")
            self.assertTrue(running.stdout.readline().endswith(b",0\n"))
            running.stdout.close()
            self.assertEqual((running.stderr.read(), running.wait()), (b"", 0))


class Progress(Case):
    def test_long_work_shows_progress_on_a_terminal(self):
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with self.start("crowd", "--seconds", 86400, stderr=terminal) as running:
            os.close(terminal)
            shown = os.read(screen, 100)
            running.terminate()
        self.assertRegex(shown, rb"\rwalking: \d+%")

    def test_and_nowhere_else(self):
        with self.start("crowd", "--seconds", 86400, stderr=subprocess.PIPE) as running:
            time.sleep(0.6)
            running.terminate()
            self.assertEqual(running.stderr.read(), b"")
