from pathlib import Path

import numpy as np
import pytest
import wayline

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def data_directory():
    return ROOT / "data"


@pytest.fixture(scope="session")
def docs_directory():
    return ROOT / "docs"


@pytest.fixture(scope="session")
def helsinki_map(data_directory, tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "helsinki.wayline"
    wayline.build(data_directory / "helsinki.osm.pbf", path)
    return path


@pytest.fixture(scope="session")
def router(helsinki_map):
    return wayline.Router(helsinki_map)


@pytest.fixture
def generate_points():
    """A function that returns `count` random points in Helsinki, as an N x 2 array."""
    rng = np.random.default_rng(0)
    return lambda count: rng.uniform([24.936, 60.165], [24.953, 60.178], (count, 2))
