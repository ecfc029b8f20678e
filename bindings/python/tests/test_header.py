"""The extension is compiled against the header. These check what Python repeats from it."""

import dataclasses
import importlib.metadata
import re
import subprocess
from typing import get_args

import closeby
import pytest
from closeby import _error, _types


@pytest.fixture
def header(root):
    return re.sub("//.*", "", (root / "include/closeby.h").read_text())


def body(header, name):
    return re.search(rf"{name} {{(.*?)}} {name};", header, re.DOTALL)[1]


def fields(header, struct):
    return set(re.findall(r"(\w+)(?:\[\d+\])?[,;]", body(header, struct))) - {"reserved"}


def members(header, enum):
    names = re.findall(r"CLOSEBY_(?:ERROR_|SIMD_|STRADDLE_)?(\w+)", body(header, enum))
    return {name.lower() for name in names}


def test_cell_layout(header, root, dims):
    dtype = closeby.Index(dims=dims).cells().dtype
    assert set(dtype.names) == fields(header, "closeby_cell")
    claims = [f"sizeof(closeby_cell) == {dtype.itemsize}"]
    for name, (field, offset) in dtype.fields.items():
        size = 3 * field.base.itemsize if field.shape else field.itemsize
        claims += [f"offsetof(closeby_cell, {name}) == {offset}"]
        claims += [f"sizeof((closeby_cell){{0}}.{name}) == {size}"]
    source = "#include <closeby.h>\n" + "".join(f'_Static_assert({c}, "");\n' for c in claims)
    command = ["cc", "-fsyntax-only", "-I", root / "include", "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_stats_fields(header):
    names = {field.name for field in dataclasses.fields(closeby.Stats)}
    assert names == fields(header, "closeby_stats") - {"threads"}  # Each call has its own.


@pytest.mark.parametrize("option", ["structure", "straddle", "simd"])
def test_option_names(header, option):
    names = get_args(getattr(_types, option.title()))
    assert set(names) == members(header, f"closeby_{option}")
    for name in names:
        assert len(closeby.Index(closeby.Boxes([[0, 0]], [[1, 1]]), **{option: name})) == 1


def test_status_names(header):
    names = set(get_args(_error.Status)) - {"closed"}
    assert names == members(header, "closeby_status") - {"ok", "memory"}


def test_version(header):
    assert f'CLOSEBY_VERSION "{closeby.__version__}"' in header
    assert importlib.metadata.version("closeby") == closeby.__version__
