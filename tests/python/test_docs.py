"""Runs the Python code blocks of the README and docs/, each page in one namespace."""

import ast
import pkgutil
import re
import shutil
import textwrap
from pathlib import Path

import geopandas
import networkx
import pandas
import pytest
import wayline

ROOT = Path(__file__).parents[2]
CODE_BLOCK = re.compile(r"^ *```python\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if CODE_BLOCK.search(page.read_text(encoding="utf-8"))
]
# OSMnx is not in requirements.txt, and its example needs the network.
SKIPPED_IMPORT = re.compile(r"^(import|from) osmnx\b", re.MULTILINE)
# The attributes that the pages name, in prose and tables too, by module or class.
DOCUMENTED_ATTRIBUTES = {
    "wayline": """build WaylineError NoRouteError PointError UnknownNodeError UnreachableStopError
        RequestError ChangeError MatchError GridError ProfileError BuildError OpenError""",
    "wayline.Router": """from_edges route route_batch matrix nearest nearest_batch isochrone match
        isochrone_batch
        trip loop info with_changes with_profile explain search contract save""",
    "wayline.Route": """distance_m duration_s cost geometry waypoints legs way_ids nodes
        ascent_m descent_m elevations_m
        details alternatives algorithm settled optimal __geo_interface__""",
    "wayline.Waypoint": "location snap_distance_m name way_id node_id moved __geo_interface__",
    "wayline.LineString": "coordinates",
    "wayline.RouteBatch": "distance_m duration_s cost errors to_pandas to_parquet",
    "wayline.Matrix": "distance_m duration_s cost to_pandas to_parquet",
    "wayline.NearestBatch": "location snap_distance_m way_id node_id name errors",
    "wayline.MatchedTrace": "matchings points",
    "wayline.Matching": "route confidence",
    "wayline.Trip": "order route",
    "wayline.Grid": "path",
    "wayline.GridPath": "path",
    "wayline.dask": "matrix route_batch",
}


def parse_code_blocks(page):
    """Yields each block to run as a syntax tree, whose line numbers are those of `page`."""
    markdown = page.read_text(encoding="utf-8")
    for block in CODE_BLOCK.finditer(markdown):
        source = textwrap.dedent(block[1])
        if not SKIPPED_IMPORT.search(source):
            yield ast.increment_lineno(ast.parse(source), markdown.count("\n", 0, block.start(1)))


@pytest.fixture
def working_directory(data_directory, helsinki_map, generate_points, tmp_path, monkeypatch):
    """A temporary working directory with the files that the examples read."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(data_directory, "data")
    shutil.copy(helsinki_map, "helsinki.wayline")
    columns = ["from_lon", "from_lat", "to_lon", "to_lat"]
    trips = pandas.DataFrame(generate_points(10).reshape(-1, 4), columns=columns)
    trips.to_csv("trips-0.csv", index_label="id")
    trips.to_parquet("trips.parquet")
    homes = pandas.DataFrame(generate_points(3), columns=["lon", "lat"]).assign(id=[7, 8, 9])
    homes.to_parquet("homes.parquet")
    points = geopandas.points_from_xy(homes.lon, homes.lat, crs=4326)
    geopandas.GeoDataFrame({"name": list("abc")}, geometry=points).to_parquet("shops.parquet")


@pytest.fixture
def namespace(router, generate_points):
    """The variables that an example may use without defining them."""
    graph = networkx.MultiDiGraph([(1, 2, {"length": 5.5})])
    networkx.set_node_attributes(graph, {1: {"x": 24.9, "y": 60.1}, 2: {"x": 24.91, "y": 60.1}})
    osmnx_results = {"G": graph, "a": 1, "b": 2}
    point_arrays = {
        "points": generate_points(3),
        "homes": generate_points(5),
        "shops": generate_points(4),
    }
    return {"wayline": wayline, "router": router, **point_arrays, **osmnx_results}


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_documented_examples_run(page, namespace):
    blocks = list(parse_code_blocks(page))
    assert blocks
    for block in blocks:
        exec(compile(block, page, "exec"), namespace)  # noqa: S102


@pytest.mark.parametrize("owner", DOCUMENTED_ATTRIBUTES)
def test_documented_attributes_exist(owner):
    assert set(DOCUMENTED_ATTRIBUTES[owner].split()) <= set(dir(pkgutil.resolve_name(owner)))
