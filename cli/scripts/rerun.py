"""Runs the commands in the console blocks of Markdown pages, and writes their output in place."""

import re
import subprocess
import sys
from pathlib import Path


def rerun(block: re.Match[str]) -> str:
    lines = []
    for command in re.findall(r"^\$ (.*)", block[0], re.M):
        print(command, file=sys.stderr)
        output = subprocess.check_output(["bash", "-o", "pipefail", "-c", command], text=True)
        lines.append(f"$ {command}\n{output}")
    return "```console\n" + "".join(lines) + "```"


for page in map(Path, sys.argv[1:]):
    page.write_text(re.sub(r"```console\n.*?```", rerun, page.read_text(), flags=re.S))
