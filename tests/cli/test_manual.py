"""The manual and the man page keep up with the program."""

import os
import re
import subprocess

from harness import PROGRAM, ROOT, Case

MANUAL = (ROOT / "docs/cli.md").read_text()


class Manual(Case):
    def test_every_option_is_described(self):
        man_page = (ROOT / "cli/closeby.1").read_text().replace("\\-", "-")
        commands = re.findall(r"^  closeby ([a-z]+)", self.output("--help"), re.M)
        self.assertEqual(len(commands), 7)
        for command in commands:
            for option in re.findall(r"^  (-\S+)", self.output(command, "--help"), re.M):
                for page in (MANUAL, man_page):
                    self.assertTrue(re.search(rf"{option}(?![\w-])", page), option)

    def test_the_samples_run_and_print_what_is_shown(self):
        path = os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"]
        sessions = "".join(re.findall(r"```console\n(.*?)```", MANUAL, re.S))
        samples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", sessions, re.M)
        self.assertGreater(len(samples), 5)
        for command, shown in samples:
            with self.subTest(command):
                if command.startswith("cat "):
                    self.write(shown, command[4:])
                done = subprocess.run(
                    ["sh", "-c", command + " 2>&1"],
                    cwd=self.folder,
                    env={**os.environ, "PATH": path},
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual(done.stdout, shown)
