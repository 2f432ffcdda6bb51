//! The land that an isochrone's polygons cover.

use geo::Contains;
use wayline::isochrone::Shape;
use wayline_tests::AsciiMap;

#[test]
fn far_bank_of_a_river_is_not_covered() {
    // The street `tn` is 100 m from the town's streets, and joins them only by the distant bridge `z`.
    let diagram = "
        anb
        |||
        |1|
        2t3
        c-d";
    let town = AsciiMap::with_scale(100.0, &format!("{diagram}\n        x y z"));
    let move_by = |ascii_map: AsciiMap, name, east_m, north_m| {
        let position =
            wayline_tests::sphere::offset_point(town.get_position(name), east_m, north_m);
        ascii_map.move_node(name, position)
    };
    let mut ascii_map = town.clone().add_streets("acdb tnzy").add_ways("cx dy", "highway=trunk");
    for (name, east_m, north_m) in [('x', -40e3, -30e3), ('y', 40e3, -30e3), ('z', 0.0, 60e3)] {
        ascii_map = move_by(ascii_map, name, east_m, north_m);
    }
    // The last limit reaches the bridge's end of the street.
    let limits = [300.0, 1_800.0, 2_400.0];
    let isochrones = ascii_map.build_car().router.isochrones(town.get_position('c'), &limits);
    for contour in isochrones.unwrap().contours {
        let Shape::Polygons(polygons) = contour.shape else {
            panic!("the default shape is polygons")
        };
        let is_covered = |name| polygons.contains(&geo::Point::from(town.get_position(name)));
        assert_eq!(['1', '2', '3'].map(is_covered), [false, true, true], "{}", contour.limit);
    }
}
