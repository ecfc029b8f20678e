"""The manual and the man page keep up with the program."""

import os
import re
import subprocess

from harness import PROGRAM, ROOT, Case

MANUAL = (ROOT / "docs/cli.md").read_text()


def samples_in(page):
    """Each command of the page's console blocks, with the output that is shown for it."""
    transcripts = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    return re.findall(r"^\$ (.*)\n((?:(?!\$).*\n)*)", transcripts, re.M)


class Manual(Case):
    def shell(self, command):
        path = os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"]
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def test_every_option_is_described(self):
        man_page = (ROOT / "cli/closeby.1").read_text().replace("\\-", "-")
        commands = re.findall(r"^  closeby ([a-z]+)", self.output("--help"), re.M)
        self.assertEqual(len(commands), 7)
        for command in commands:
            for option in re.findall(r"^  (-\S+)", self.output(command, "--help"), re.M):
                for page in (MANUAL, man_page):
                    self.assertTrue(re.search(rf"{option}(?![\w-])", page), option)

    def test_the_samples_run_and_print_what_is_shown(self):
        samples = samples_in(MANUAL)
        self.assertGreater(len(samples), 5)
        for command, shown in samples:
            with self.subTest(command):
                if command.startswith("cat "):
                    self.write(shown, command[4:])
                self.assertEqual(self.shell(command).stdout, shown)

    def test_the_commands_of_the_other_pages_run(self):
        for page in ["grid.md", "tree.md", "grid-or-tree.md"]:
            samples = samples_in((ROOT / "docs" / page).read_text())
            for command in [command for command, _ in samples if "closeby" in command]:
                # The last value of an option counts, which keeps the measurements short.
                short = re.sub(
                    r"(closeby compare [^|]*)", r"\1 --count 500 --seconds 1e-3", command
                )
                with self.subTest(command):
                    done = self.shell(short)
                    self.assertEqual(done.returncode, 0, done.stdout)
