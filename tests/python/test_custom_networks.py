"""Custom networks from edge lists, and grids."""

import networkx
import numpy as np
import pandas
import pytest
import wayline


def test_network_from_arrays_agrees_with_networkx():
    rng = np.random.default_rng(0)
    sources, targets, weights = rng.integers(40, size=90), rng.integers(40, size=90), rng.random(90)
    router = wayline.Router.from_edges(sources, targets, weights, coordinates=rng.random((40, 2)))
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(range(40))
    graph.add_weighted_edges_from(zip(sources, targets, weights, strict=True))
    expected = networkx.floyd_warshall_numpy(graph)
    np.testing.assert_allclose(
        router.matrix(range(40)).cost, np.where(np.isinf(expected), np.nan, expected), 1e-10
    )


def test_coordinate_dataframe_is_aligned_by_its_index():
    table = pandas.DataFrame({"x": [26.0, 25, 24], "y": 60}, index=[2, 1, 0])
    router = wayline.Router.from_edges([0, 1], [1, 2], coordinates=table)
    assert router.route(0, 1).geometry.coordinates.tolist() == [[24, 60], [25, 60]]


def test_edge_list_routes_by_node_name_and_reports_errors(data_directory):
    router = wayline.Router(data_directory / "georgia-roads.csv", undirected=True)
    route = router.route("Tbilisi", "Batumi")
    assert (route.cost, route.nodes[-2], route.geometry) == (371.264, "Akhaltsikhe", None)
    assert (
        router.route("Tbilisi", "Batumi", close_edge=("Akhaltsikhe", "Batumi")).nodes[-2]
        == "Samtredia"
    )
    with pytest.raises(wayline.UnknownNodeError) as caught:
        router.route("Tiblisi", "Batumi")
    assert caught.value.near == ["Tbilisi"]
    with pytest.raises(wayline.BuildError, match="negative"):
        wayline.Router.from_edges(["a"], ["b"], [-1])


def test_grid_accepts_arrays_and_files(data_directory):
    walls = np.loadtxt(data_directory / "two-walls.csv", delimiter=",")
    for values in [
        walls,
        walls == 1,
        walls.tolist(),
        data_directory / "two-walls.csv",
        np.ma.array(walls + 1, mask=walls),
    ]:
        assert wayline.Grid(values).path((0, 0), (4, 4), moves=4).cost == 8
    grid = wayline.Grid(np.array([[1, 1], [9, 2], [1, 1]]).T)
    assert grid.path((0, 0), (2, 0), moves=4).path.tolist() == [
        [0, 0],
        [0, 1],
        [1, 1],
        [2, 1],
        [2, 0],
    ]
    assert grid.path((0, 0), (2, 0), moves=4, avoid=(0, 1, 2, 1)).cost == 10
    with pytest.raises(wayline.NoRouteError):
        grid.path((0, 0), (2, 0), avoid=[(1, 0, 1, 1)])
    with pytest.raises(wayline.PointError, match="outside"):
        grid.path((0, 0), (0, 2))
    with pytest.raises(wayline.GridError, match="costs -2"):
        wayline.Grid([[1, -2]])


def test_nodata_cell_does_not_turn_a_mask_into_costs():
    values = np.array([[0, 1, 0], [0, 0, 0], [np.nan, 0, 0]])
    for mask in [values, np.ma.masked_invalid(values)]:
        assert wayline.Grid(mask).path((0, 0), (2, 0), moves=4).cost == 4
