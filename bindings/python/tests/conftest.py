from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def root():
    return Path(__file__).parents[3]


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture(params=["auto", "grid", "tree", "scan", "hybrid"])
def structure(request):
    return request.param


@pytest.fixture(params=[2, 3])
def dims(request):
    return request.param


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param
