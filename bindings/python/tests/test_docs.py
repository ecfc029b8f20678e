"""Runs the Python samples of the README and the docs."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SAMPLES = {
    f"{page.name}:{number}": code
    for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
    for number, code in enumerate(
        re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL), 1
    )
}


def test_samples_are_found():
    assert "python.md:1" in SAMPLES


@pytest.mark.parametrize("name", SAMPLES)
def test_sample(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(SAMPLES[name], name, "exec"), {"__name__": "__main__"})
