//! The stored values of enum variants and flags, and the order of fields.

use std::mem::offset_of;

use wayline_graph::{
    Access, BoundingBox, ConditionalTurn, Coord, Direction, DirectionalAttributes, DrivingSide,
    Edge, EdgeSpeed, EdgeWeight, ExitSign, GraphKind, InnerNodeTags, JunctionLimit, JunctionTags,
    Limit, Metadata, Metric, Mode, RoadClass, Scale, SegmentDuration, Signs, Size, Source, TurnId,
    TurnWeight, Vehicle, Way,
};

use crate::{open_fixture, parse_sections, serialize_map};

/// Returns the `network.metadata` section of a sample `Metadata`, after `modify` has changed it.
fn encode_metadata(modify: impl FnOnce(&mut Metadata)) -> Vec<u8> {
    let fixture = open_fixture("georgia");
    let mut map = fixture.map().to_borrowed();
    map.network.metadata = Metadata {
        source: Source::Lines,
        profile: "van".into(),
        mode: Mode::Foot,
        metric: Metric::Time,
        scale: Scale { cost_units_per_value: 100.0, error_resolution: Some(8.0) },
        driving_side: DrivingSide::Left,
        graph_kind: GraphKind::EdgeBased,
        bbox: Some([1.0, 2.0, 3.0, 4.0]),
    };
    modify(&mut map.network.metadata);
    let file = serialize_map(&map);
    let section = parse_sections(&file).into_iter().find(|(name, _)| *name == "network.metadata");
    section.unwrap().1.to_vec()
}

#[test]
fn metadata_field_order_is_stable() {
    let expected: [&[u8]; 8] = [
        &[1],                                                 // source
        b"\x03van",                                           // profile
        &[2, 0],                                              // mode, metric
        &100_f64.to_le_bytes(),                               // scale.units
        &[&[1][..], &8_f64.to_le_bytes()].concat(),           // scale.error_resolution
        &[1, 0],                                              // driving_side, graph_kind
        &[1],                                                 // bbox is Some
        &[1.0, 2.0, 3.0, 4.0].map(f64::to_le_bytes).concat(), // bbox
    ];
    assert_eq!(encode_metadata(|_| {}), expected.concat());
}

/// Asserts that `variants`, assigned by `set_field`, are stored at byte `offset` as 0, 1, 2, ...
#[track_caller]
fn assert_variant_order<T: Copy>(offset: usize, variants: &[T], set_field: fn(&mut Metadata, T)) {
    for (expected, &variant) in (0..).zip(variants) {
        assert_eq!(encode_metadata(|metadata| set_field(metadata, variant))[offset], expected);
    }
}

#[test]
fn metadata_variant_numbers_are_stable() {
    let sources = [Source::Osm, Source::Lines, Source::Edges];
    assert_variant_order(0, &sources, |metadata, source| metadata.source = source);
    let modes = [Mode::Car, Mode::Bike, Mode::Foot];
    assert_variant_order(5, &modes, |metadata, mode| metadata.mode = mode);
    let metrics = [Metric::Time, Metric::Distance, Metric::Weight];
    assert_variant_order(6, &metrics, |metadata, metric| metadata.metric = metric);
    let sides = [DrivingSide::Right, DrivingSide::Left];
    assert_variant_order(24, &sides, |metadata, side| metadata.driving_side = side);
    let graph_kinds = [GraphKind::EdgeBased, GraphKind::NodeBased];
    assert_variant_order(25, &graph_kinds, |metadata, graph_kind| metadata.graph_kind = graph_kind);
}

#[test]
fn access_and_direction_numbers_are_stable() {
    use Access::{Closed, Destination, Discouraged, Open, Private};
    for (expected, access) in (0..).zip([Open, Discouraged, Destination, Private, Closed]) {
        let stored = DirectionalAttributes::with_access(access);
        assert_eq!((stored.access, stored.access()), (expected, access));
    }
    assert_eq!([Direction::Forward as u8, Direction::Backward as u8], [0, 1]);
}

#[test]
fn road_class_numbers_are_stable() {
    let names = "motorway motorway_link trunk trunk_link primary primary_link secondary \
        secondary_link tertiary tertiary_link unclassified residential living_street service road \
        track busway pedestrian cycleway path bridleway footway corridor steps elevator platform \
        pier ferry shuttle_train";
    for (class, name) in (0..).zip(names.split(' ')) {
        assert_eq!(RoadClass::from_name(name).unwrap() as u8, class, "{name}");
        assert_eq!(
            DirectionalAttributes { class, ..DirectionalAttributes::with_access(Access::Open) }
                .class()
                .name(),
            name
        );
    }
}

#[test]
fn flag_bits_are_stable() {
    use wayline_graph::Flags as F;
    let flags = [F::TOLL, F::TUNNEL, F::BRIDGE, F::MOVABLE, F::UNPAVED, F::ROUNDABOUT, F::PUSHED];
    assert_eq!(flags.map(bytemuck::cast::<F, u16>), [1, 2, 4, 8, 16, 32, 64]);
}

/// Asserts the size of a record and the offset of each field, in bytes.
macro_rules! assert_layout {
    ($record:ty, $size:literal, $($field:ident: $offset:literal),*) => {
        let actual = (size_of::<$record>(), [$(offset_of!($record, $field)),*]);
        assert_eq!(actual, ($size, [$($offset),*]), stringify!($record));
    };
}

#[test]
fn network_record_layouts_are_stable() {
    assert_layout!(Coord, 8, lon: 0, lat: 4);
    assert_layout!(BoundingBox, 16, min: 0, max: 8);
    assert_layout!(Edge, 16, ends: 0, way: 8, length: 12);
    assert_layout!(Way, 16, osm_id: 0, name: 8, signs: 12);
    assert_layout!(Signs, 20, reference: 0, destinations: 4, lanes: 12);
    assert_layout!(ExitSign, 12, junction: 0, number: 4, destination: 8);
    assert_layout!(JunctionTags, 8, junction: 0, tag_set: 4);
    assert_layout!(InnerNodeTags, 8, edge: 0, tag_set: 4);
    assert_layout!(JunctionLimit, 12, junction: 0, limit: 4);
    assert_layout!(ConditionalTurn, 12, arc: 0, tag_set: 4, rule_code: 8, is_required: 10);
    assert_layout!(Size, 20,
        height_cm: 0, width_cm: 4, length_cm: 8, weight_kg: 12, axle_load_kg: 16);
    assert_layout!(Limit, 8, max_value: 4);
    assert_layout!(Vehicle, 24, size: 0, has_hazmat: 20);
    assert_layout!(DirectionalAttributes, 36,
        access: 0, class: 1, flags: 2, cost_factor_percent: 4, rule_cost_factor: 8, vehicle_max_kmh: 12, limit: 16, slope_model: 24);
    assert_layout!(EdgeWeight, 12, durations: 0, attributes: 8);
    assert_layout!(TurnWeight, 12, cost: 0, delay: 4, penalty: 8);
    assert_layout!(EdgeSpeed, 16, edge: 0, segment_number: 4, kmh: 8);
    assert_layout!(SegmentDuration, 16, edge: 0, length_m: 4, duration_s: 8, has_current_speed: 12);
    assert_eq!(size_of::<TurnId>(), 2);
}
