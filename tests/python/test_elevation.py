"""Elevation, loops and built-in profiles."""

import numpy as np
import pytest
import wayline

START, END = (24.9410, 60.1660), (24.9520, 60.1741)


def write_tile(directory, first_void_row=None):
    """Writes a plane that rises by 3,600 m for each degree to the north."""
    cells = np.repeat(np.arange(3600, -1, -3, dtype=">i2")[:, None], 1201, axis=1)
    if first_void_row:
        cells[first_void_row:] = -32768
    cells.tofile(directory / "N60E024.hgt")
    return directory / "N60E024.hgt"


def test_routes_have_elevations(data_directory, tmp_path, router):
    extract = data_directory / "helsinki.osm.pbf"
    hills = wayline.Router(extract, profile="wheelchair", elevation=write_tile(tmp_path))
    route = hills.route(START, END)
    expected = 3600 * (route.geometry.coordinates[:, 1] - 60)
    assert route.elevations_m == pytest.approx(expected, abs=2)
    assert route.ascent_m - route.descent_m == pytest.approx(29, abs=2)
    assert hills.info.has_elevation
    assert router.route(START, END).elevations_m is None

    with pytest.warns(UserWarning, match="have no elevation"):
        partial = wayline.Router(extract, elevation=[str(write_tile(tmp_path, 996))])
    route = partial.route(START, END)
    assert route.ascent_m is None
    assert np.isnan(route.elevations_m[0])
    assert route.elevations_m[-1] > 600


def test_loop(router):
    route = router.loop((24.9440, 60.1700), 2000, seed=1, steps=True)
    assert route.distance_m == pytest.approx(2000, rel=0.1)
    assert len(route.legs) == 1
    with pytest.raises(wayline.RequestError, match="heading"):
        router.loop(START, 2000, heading=500)


def test_built_in_profile_is_printed():
    assert 'base = "bike"' in wayline.get_profile_toml("road-bike")
    with pytest.raises(wayline.ProfileError, match="wheelchair"):
        wayline.get_profile_toml("tandem")
