"""Data frames and Parquet files, in the package and on the command line."""

import datetime
import decimal
import os
import subprocess

import geopandas
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import wayline

PAIR_COLUMNS = ["from_lon", "from_lat", "to_lon", "to_lat"]


@pytest.fixture
def run_cli(helsinki_map, tmp_path, monkeypatch):
    """A function that runs a command on Helsinki, in a temporary working directory."""
    monkeypatch.chdir(tmp_path)

    def run_command(command_line):
        command, *arguments = command_line.split()
        subprocess.run([os.environ["WAYLINE"], command, helsinki_map, *arguments], check=True)

    return run_command


@pytest.fixture
def homes(generate_points):
    lon, lat = generate_points(6).T
    return pd.DataFrame({"Latitude": lat, "id": [9, 2**60 + 1, 5, 3, -1, 70], "Longitude": lon})


@pytest.fixture
def shops(generate_points):
    points = geopandas.points_from_xy(*generate_points(3).T, crs=4326)
    return geopandas.GeoDataFrame({"name": ["1", "2", "3"]}, geometry=points)


def assert_same_values(actual_path, expected_path):
    """Asserts that the first file has the columns of the second, apart from `cost`."""
    actual, expected = (pq.read_table(path).to_pydict() for path in (actual_path, expected_path))
    expected.pop("cost", None)
    assert list(actual.items()) == list(expected.items())


def test_data_frames_are_read_by_column_name(router, homes):
    expected = router.matrix(homes[["Longitude", "Latitude"]].to_numpy()).cost
    for frame in [homes, pa.table(homes)]:
        np.testing.assert_array_equal(router.matrix(frame).cost, expected)
    with pytest.raises(wayline.RequestError, match="lon and lat"):
        router.matrix(homes.rename(columns={"Latitude": "north"}))
    with pytest.raises(wayline.RequestError, match="geopandas"):
        router.matrix(pd.DataFrame({"id": [1], "geometry": [b""]}))
    with pytest.raises(wayline.RequestError, match="from_lon"):
        router.route_batch(homes)
    with pytest.raises(TypeError, match="ends"):
        router.route_batch(np.zeros((2, 2)))
    with pytest.raises(wayline.RequestError, match="6 ids"):
        router.matrix(homes).to_pandas(["a"])


def test_unreachable_targets_are_null(tmp_path):
    network = wayline.Router.from_edges([1, 2], [2, 3], [1.5, 2.0])
    path = tmp_path / "out.parquet"
    network.matrix([1, 3], [2], nearest=2).to_parquet(path, [1, 3], [2])
    table = pq.read_table(path, columns=["source", "target", "cost"])
    assert table.to_pydict() == {"source": [1, 3], "target": [2, None], "cost": [1.5, None]}
    assert table["target"].type == pa.int64()
    pairs = pd.DataFrame({"from": [1, 3], "to": [3, 1], "cost": [0, 0]}, index=[5, 5])
    network.route_batch(pairs).to_parquet(path, pairs)
    table = pq.read_table(path)
    assert (table["cost"].to_pylist(), table["cost_2"].to_pylist()) == ([3.5, None], [0, 0])


@pytest.mark.parametrize("nearest", [None, 2])
def test_matrix_matches_command_line(router, run_cli, homes, shops, nearest):
    homes.to_parquet("homes.parquet")
    shops.to_parquet("shops.parquet")
    option = f"--nearest {nearest}" if nearest else ""
    run_cli(f"matrix --sources homes.parquet --targets shops.parquet {option} -o cli.parquet")
    router.matrix(homes, shops, nearest=nearest).to_parquet("python.parquet", homes, shops)
    assert_same_values("cli.parquet", "python.parquet")
    assert pq.read_schema("cli.parquet").types[:2] == [pa.int64(), pa.string()]


def test_matrix_of_several_row_groups_matches_arrays(router, run_cli, generate_points):
    points = pd.DataFrame(generate_points(600), columns=["lon", "lat"])
    points.to_csv("points.csv", index=False)
    run_cli("matrix --sources points.csv -o cli.parquet")
    ids = range(1, 601)
    router.matrix(points).to_parquet("python.parquet", ids, ids)
    assert pq.read_metadata("cli.parquet").num_row_groups > 1
    assert_same_values("cli.parquet", "python.parquet")


def test_batch_keeps_input_columns_of_every_type(router, run_cli, generate_points):
    pairs = pa.table(
        {
            **dict(zip(PAIR_COLUMNS, generate_points(6).reshape(-1, 4).T, strict=True)),
            "tags": [["a", "b"], [], None],
            "fare": [decimal.Decimal("1.50"), None, decimal.Decimal("-0.05")],
            "day": [datetime.date(2024, 5, 1), None, None],
            "rider": [{"age": 7}, None, {"age": None}],
        }
    )
    pq.write_table(pairs, "pairs.parquet", row_group_size=2, compression="zstd")
    run_cli("route --pairs pairs.parquet -o cli.parquet")
    routed = pq.read_table("cli.parquet")
    assert routed.select(pairs.column_names).to_pydict() == pairs.to_pydict()
    assert routed["duration_s"].to_pylist() == router.route_batch(pairs).duration_s.tolist()

    with pytest.raises(subprocess.CalledProcessError):
        run_cli("route --pairs pairs.parquet -o cli.csv")
    pq.write_table(pairs.drop_columns("tags"), "pairs.parquet")
    run_cli("route --pairs pairs.parquet -o cli.csv")
    text = pd.read_csv("cli.csv", dtype=str, keep_default_na=False)
    assert text[["fare", "day", "rider.age"]].values.tolist() == [
        ["1.50", "2024-05-01", "7"],
        ["", "", ""],
        ["-0.05", "", ""],
    ]


def test_snapped_geoparquet_matches_command_line(router, run_cli, shops):
    shops.loc[1, "geometry"] = None
    shops.to_parquet("shops.parquet")
    run_cli("nearest --points shops.parquet -o cli.parquet")
    router.nearest_batch(shops).to_parquet("python.parquet", shops)
    actual, expected = (geopandas.read_parquet(f"{name}.parquet") for name in ("cli", "python"))
    assert list(actual.columns) == list(expected.columns)
    assert actual.crs == expected.crs
    assert list(actual.geometry) == list(shops.geometry)
    for column in ["snap_lon", "way_id"]:
        np.testing.assert_array_equal(actual[column], expected[column].astype(float))
    assert list(actual.error.isna()) == list(expected.error.isna()) == [True, False, True]


@pytest.mark.parametrize("option", [None, "roads", "merge"])
def test_isochrones_match_command_line(router, run_cli, homes, option):
    homes.to_parquet("homes.parquet")
    flag, keywords = (f"--{option}", {option: True}) if option else ("", {})
    run_cli(f"isochrone --points homes.parquet --minutes 0.5,1 {flag} -o cli.parquet")
    batch = router.isochrone_batch(homes, minutes=[0.5, 1], **keywords)
    batch.to_parquet("python.parquet", homes)
    actual, expected = (geopandas.read_parquet(f"{name}.parquet") for name in ("cli", "python"))
    assert actual.crs.equals(expected.crs, ignore_axis_order=True)
    assert actual.geom_equals_exact(expected.set_crs(actual.crs, allow_override=True), 1e-7).all()
    pd.testing.assert_frame_equal(
        actual.drop(columns="geometry"), expected.drop(columns="geometry")
    )


def test_range_index_survives_a_renamed_column(run_cli, homes):
    points = homes.drop(columns="id").assign(error=1.5)
    points.set_index(pd.RangeIndex(100, 106, name="id")).to_parquet("points.parquet")
    run_cli("nearest --points points.parquet -o snapped.parquet")
    assert pd.read_parquet("snapped.parquet").index.tolist() == [*range(100, 106)]


def test_coordinate_columns_take_precedence_over_a_geometry(run_cli, homes):
    elsewhere = geopandas.points_from_xy([0] * 6, [0] * 6, crs=4326)
    geopandas.GeoDataFrame(homes, geometry=elsewhere).to_parquet("both.parquet")
    homes.to_parquet("columns.parquet")
    run_cli("matrix --sources both.parquet -o actual.parquet")
    run_cli("matrix --sources columns.parquet -o expected.parquet")
    assert pq.read_table("actual.parquet") == pq.read_table("expected.parquet")
