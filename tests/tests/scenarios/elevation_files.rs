//! The formats of elevation models, and their errors.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::TempDir;
use wayline::{BuildOptions, LonLat, Profile, Router};
use wayline_tests::{AsciiMap, assert_near, write_geotiff};

/// The start of a road to the north-east, in the tile S34W071.
const START: LonLat = LonLat::new(-70.5, -33.5);
const END: LonLat = LonLat::new(-70.49, -33.49);
const GEOGRAPHIC: [u16; 2] = [1_024, 2];

/// A plane that has whole metres at every 3 arc-seconds.
fn get_elevation_m(lon: f64, lat: f64) -> f64 {
    1_200.0 * (lon + 71.0) + 2_400.0 * (lat + 34.0)
}

fn encode_hgt() -> Vec<u8> {
    let cells =
        (0..=1_200).rev().flat_map(|row: i16| (0..=1_200).map(move |column| column + 2 * row));
    cells.flat_map(i16::to_be_bytes).collect()
}

/// Writes a GeoTIFF of the plane in `unit_m`, whose first cell's centre is `offset` cells from its tie point.
fn write_plane(path: &Path, offset: f64, unit_m: f64, keys: &[[u16; 2]]) {
    let to_degrees = |index: u32| (f64::from(index) + offset) * 0.01;
    let cells = (0..100).map(|index| {
        get_elevation_m(-70.55 + to_degrees(index % 10), -33.45 - to_degrees(index / 10)) / unit_m
    });
    write_geotiff(
        path,
        10,
        &Vec::from_iter(cells.map(|cell| cell as f32)),
        [[-70.55, -33.45], [0.01; 2]],
        keys,
    );
}

fn build(directory: &TempDir, elevation: &[PathBuf]) -> Result<Router, String> {
    let (map, input) = (AsciiMap::new("a-b").add_streets("ab"), directory.path().join("map.osm"));
    fs::write(&input, map.move_node('a', START).move_node('b', END).osm.to_string()).unwrap();
    let options = elevation.iter().fold(BuildOptions::default(), BuildOptions::elevation);
    Router::build([input], &options).map_err(|error| error.to_string())
}

#[test]
fn every_format_gives_the_same_elevations() {
    let (directory, tile) = (TempDir::new().unwrap(), encode_hgt());
    let get_path = |name: &str| directory.path().join(name);
    fs::create_dir_all(get_path("tiles/S34")).unwrap();
    fs::write(get_path("s34w071.HGT"), &tile).unwrap();
    fs::write(get_path("tiles/N10E010.hgt"), "A tile of another area is not read.").unwrap();
    GzEncoder::new(File::create(get_path("tiles/S34/S34W071.hgt.gz")).unwrap(), Default::default())
        .write_all(&tile)
        .unwrap();
    let mut archive = zip::ZipWriter::new(File::create(get_path("SI19.zip")).unwrap());
    archive.start_file("SI19/S34W071.hgt", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&tile).unwrap();
    archive.finish().unwrap();
    write_plane(&get_path("area.tif"), 0.5, 1.0, &[GEOGRAPHIC]);
    write_plane(&get_path("point.tiff"), 0.0, 1.0, &[GEOGRAPHIC, [1_025, 2]]);
    write_plane(&get_path("feet.tif"), 0.5, 0.3048, &[GEOGRAPHIC, [4_099, 9_002]]);
    write_plane(&get_path("navd88.tif"), 0.5, 0.3048, &[GEOGRAPHIC, [4_096, 6_360]]);

    for name in
        ["s34w071.HGT", "tiles", "SI19.zip", "area.tif", "point.tiff", "feet.tif", "navd88.tif"]
    {
        let route = build(&directory, &[get_path(name)]).unwrap().route(START, END).unwrap();
        assert_near(route.elevations_m[0].unwrap(), 1_800.0, 0.05);
        assert_near(route.ascent_m.unwrap(), 36.0, 0.05);
    }

    // The finer raster applies, in either order.
    write_plane(&get_path("coarse.tif"), 0.5, 2.0, &[GEOGRAPHIC]);
    for names in [["coarse.tif", "SI19.zip"], ["SI19.zip", "coarse.tif"]] {
        let route = build(&directory, &names.map(get_path)).unwrap().route(START, END).unwrap();
        assert_near(route.ascent_m.unwrap(), 36.0, 0.05);
    }
}

#[test]
fn an_unusable_file_is_rejected_with_a_hint() {
    let (directory, tile) = (TempDir::new().unwrap(), encode_hgt());
    let get_path = |name: &str| directory.path().join(name);
    fs::create_dir(get_path("empty")).unwrap();
    for (name, bytes) in [
        ("N10E010.hgt", &tile[..]),
        ("S34W071.hgt", &tile[9..]),
        ("tile.hgt", &tile),
        ("text.tif", b"text"),
        ("S34W071.zip", b"text"),
        ("dem.asc", b""),
    ] {
        fs::write(get_path(name), bytes).unwrap();
    }
    write_geotiff(
        &get_path("utm.tif"),
        2,
        &[1.0; 4],
        [[350_000.0, 6_290_000.0], [30.0; 2]],
        &[[1_024, 1]],
    );
    write_geotiff(
        &get_path("void.tif"),
        2,
        &[-9_999.0; 4],
        [[-71.0, -33.0], [0.5; 2]],
        &[GEOGRAPHIC],
    );
    let cases = [
        ("N10E010.hgt", "covers none"),
        ("void.tif", "has no data"),
        ("S34W071.hgt", "download it again"),
        ("S34W071.zip", "download it again"),
        ("text.tif", "download it again"),
        ("tile.hgt", "rename it"),
        ("utm.tif", "gdalwarp -t_srs EPSG:4326"),
        ("dem.asc", "expected SRTM"),
        ("empty", "no elevation file"),
        ("missing.tif", "check the path"),
    ];
    for (name, expected) in cases {
        let message = build(&directory, &[get_path(name)]).unwrap_err();
        assert!(message.contains(name) && message.contains(expected), "{message}");
    }
}

#[test]
fn a_line_layer_follows_the_slope() {
    let directory = TempDir::new().unwrap();
    let [layer, raster] = ["trails.geojson", "plane.tif"].map(|name| directory.path().join(name));
    let geometry = format!(r#"{{"type": "LineString", "coordinates": [[{START}], [{END}]]}}"#);
    fs::write(
        &layer,
        format!(r#"{{"type": "Feature", "properties": {{}}, "geometry": {geometry}}}"#),
    )
    .unwrap();
    write_plane(&raster, 0.5, 1.0, &[GEOGRAPHIC]);
    let router =
        Router::build([layer], &BuildOptions::default().profile(Profile::foot()).elevation(raster))
            .unwrap();
    // Applying a profile must not scale the speed again.
    for router in [
        router.clone(),
        router.with_profile(&wayline_tests::parse_profile("base = 'foot'\nmax_speed = 9")).unwrap(),
    ] {
        let route = router.route(START, END).unwrap();
        assert_near(
            3.6 * route.distance_m / route.duration_s,
            5.0 * (-3.5 * 36.0 / route.distance_m).exp(),
            0.01,
        );
    }
}
