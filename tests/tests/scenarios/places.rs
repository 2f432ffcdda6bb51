//! The search for places and streets, and the area that a map shows first.

use wayline::places::{Place, PlaceKind, PlaceOptions};
use wayline::{Changes, LonLat, QueryError};
use wayline_tests::{AsciiMap, OsmData};

/// Returns two towns 14 km apart, each with a street of the same name.
fn create_towns() -> AsciiMap {
    let diagram = "
        a-b-c---------d-e-f
          g             h
          M             S";
    AsciiMap::with_scale(1_000.0, diagram)
        .add_tagged_streets("ab bc de ef", "name=Triq~il-Kbira name:en=Main~Street")
        .add_ways("cd", "highway=primary ref=A1 name=Mosta~Road")
        .add_tagged_streets("bg", "name=St~John’s~Close")
        .add_tagged_streets("eh", "name=Triq~Ħaż-Żebbuġ")
        .tag_node('M', "place=town name=Il-Mosta name:en=Mosta population=20000")
        .tag_node('S', "place=town name=Tas-Sliema alt_name=Sliema;Slima;Saint~Julian")
}

fn format_place(Place { name, locality, .. }: &Place) -> String {
    locality.iter().fold(name.clone(), |text, locality| format!("{text}, {locality}"))
}

#[test]
fn names_match_by_prefixes_whatever_the_case_or_accents() {
    let router = create_towns().build_car().router;
    let [in_mosta, in_sliema] = ["Triq il-Kbira, Il-Mosta", "Triq il-Kbira, Tas-Sliema"];
    for (query, expected) in [
        ("MOSTA", &["Il-Mosta", "Mosta Road"][..]),
        ("slima", &["Tas-Sliema"]),
        ("zebbug haz", &["Triq Ħaż-Żebbuġ, Tas-Sliema"]),
        ("st johns", &["St John’s Close, Il-Mosta"]),
        ("a1", &["A1"]),
        ("kbi", &[in_mosta, in_sliema]),
        ("main street, sli", &[in_sliema]),
        ("12 Triq il-Kbira, MST1234 Mosta", &[in_mosta]),
        ("Sliema, Malta", &["Tas-Sliema"]),
        ("st julian", &["Tas-Sliema", in_sliema]),
        ("bira", &[]),
        ("st johns sliema", &[]),
        (" ", &[]),
    ] {
        let mut labels = Vec::from_iter(router.search(query).unwrap().iter().map(format_place));
        labels
            .iter_mut()
            .filter(|label| label.starts_with(['A', 'M']))
            .for_each(|label| label.truncate(label.find(',').unwrap_or(label.len())));
        assert_eq!(labels, expected, "{query}");
    }
}

#[test]
fn nearer_street_is_first_and_its_location_is_on_it() {
    let towns = create_towns();
    let router = towns
        .build_car()
        .router
        .with_changes(&Changes::default().close_street("Mosta Road"))
        .unwrap();
    for (node, locality) in [('M', "Il-Mosta"), ('S', "Tas-Sliema")] {
        let options = PlaceOptions::default().near(towns.get_position(node)).limit(1);
        let [street] = &router.search_with("triq il-kbira", &options).unwrap()[..] else {
            panic!("the limit is 1")
        };
        assert_eq!((street.kind, street.locality.as_deref()), (PlaceKind::Street, Some(locality)));
        let waypoint = router.nearest(street.location).unwrap();
        assert!(waypoint.name == street.name && waypoint.snap_distance_m < 0.1);
    }
}

#[test]
fn coordinate_is_read_in_the_order_that_fits_the_map() {
    let router = create_towns().anchor_at('b', LonLat::new(14.4, 35.9)).build_car().router;
    for query in ["14.4,35.9", "35.9, 14.4", "35°54'N 14°24'E"] {
        let places = router.search(query).unwrap();
        assert_eq!(
            Vec::from_iter(places.iter().map(format_place)),
            ["14.4,35.9, Il-Mosta"],
            "{query}"
        );
        assert_eq!(
            (places[0].kind, places[0].location),
            (PlaceKind::Coordinate, LonLat::new(14.4, 35.9))
        );
    }
}

#[test]
fn place_that_is_an_area_is_at_its_centre() {
    let mut osm = OsmData::default();
    let [a, b, c, d] = [(14.0, 36.0), (14.02, 36.0), (14.02, 36.02), (14.0, 36.02)]
        .map(|corner| osm.add_node(corner.into(), ""));
    osm.add_way(vec![a, b], "highway=residential");
    osm.add_way(vec![a, d], "route=ferry motorcar=yes name=Mdina~Ferry");
    osm.add_way(vec![a, b, c, d, a], "place=town name=Qawra");
    let halves =
        [vec![a, b, c], vec![c, d, a]].map(|nodes| ("way", osm.add_way(nodes, ""), "outer"));
    osm.add_relation(halves.to_vec(), "type=boundary place=suburb name=Mdina");
    osm.add_relation(halves.to_vec(), "type=boundary place=village name=Lija");
    osm.add_node((14.001, 36.001).into(), "place=village name=Lija");
    let router = osm.build(&Default::default()).0;
    for (name, expected) in
        [("Qawra", (14.01, 36.01)), ("Mdina", (14.01, 36.01)), ("Lija", (14.001, 36.001))]
    {
        assert_eq!(
            Vec::from_iter(router.search(name).unwrap().iter().map(|place| place.location)),
            [expected.into()],
            "{name}"
        );
    }
}

#[test]
fn invalid_option_is_named() {
    let (router, options) = (create_towns().build_car().router, PlaceOptions::default());
    for (query, options, phrase) in [
        ("a", options.limit(0), "`limit` is 0"),
        ("a", options.limit(101), "1 to 100"),
        ("a", options.near((0.0, f64::NAN)), "`near`"),
        (&"a ".repeat(128), options, "255 characters"),
    ] {
        assert!(
            matches!(router.search_with(query, &options), Err(QueryError::BadRequest(message)) if message.contains(phrase)),
            "{phrase}"
        );
    }
}

#[test]
fn core_bbox_omits_ferries() {
    let ascii_map =
        AsciiMap::new("a-b---------c").add_streets("ab").add_ways("bc", "route=ferry motorcar=yes");
    let [west, _, east, _] = ascii_map.build_car().router.core_bbox().unwrap();
    assert!(
        (west - ascii_map.get_position('a').lon).abs() < 1e-6
            && (east - ascii_map.get_position('b').lon).abs() < 1e-6
    );
}
