//! Barriers and traffic signals on nodes.

use wayline_graph::{Limit, LimitKind};

use super::{assert_profiles, create_context, get_access_label, join_directions, parse_tags};
use crate::{Profile, evaluate_node};

/// Formats the access of a node with the tags of `row`, followed by any delay in seconds.
fn format_node(profile: &Profile, row: &'static str) -> String {
    let node = evaluate_node(profile, &create_context(profile), &parse_tags(row));
    join_directions(node.delays.map(|delay| match get_access_label(node.access) {
        access if access == "no" || delay.0 == 0 => access.into(),
        access => format!("{access} {}", delay.seconds()),
    }))
}

#[test]
fn default_access_depends_on_barrier_type() {
    let table = "
        # tags                          | car     | bike   | foot
        barrier=gate                    | yes 30  | yes 5  | yes
        barrier=lift_gate               | yes 30  | yes 5  | yes
        barrier=toll_booth              | yes     | yes    | yes
        barrier=cattle_grid             | yes     | yes    | yes
        barrier=entrance                | yes     | yes    | yes
        barrier=height_restrictor       | yes     | yes    | yes
        barrier=kerb                    | yes     | yes    | yes
        barrier=kerb, kerb=raised       | no      | yes    | yes
        barrier=bollard                 | no      | yes    | yes
        barrier=bollard, bollard=rising | private | yes    | yes
        barrier=block                   | no      | yes    | yes
        barrier=cycle_barrier           | no      | yes    | yes
        barrier=kissing_gate            | no      | yes 10 | yes
        barrier=stile                   | no      | no     | yes
        barrier=turnstile               | no      | no     | yes
        barrier=fence                   | no      | no     | no
        barrier=yes                     | private | yes    | yes
    ";
    assert_profiles(table, format_node);
}

#[test]
fn access_tags_override_barrier_defaults() {
    let table = "
        # tags                                    | car        | bike      | foot
        barrier=gate, access=no                   | no         | no        | no
        barrier=gate, access=private              | private 30 | private 5 | private
        barrier=gate, access=customers            | dest 30    | dest 5    | dest
        barrier=gate, motor_vehicle=no            | no         | yes 5     | yes
        barrier=gate, access=no, motorcar=yes     | yes 30     | no        | no
        barrier=gate, access=no, foot=yes         | no         | yes 15    | yes
        barrier=gate, access=no, bicycle=dismount | no         | no        | no
        barrier=gate, access:conditional=no @ Su  | avoid 30   | avoid 5   | avoid
        barrier=gate, locked=yes                  | private 30 | private 5 | private
        barrier=gate, locked=yes, foot=yes        | private 30 | yes 15    | yes
        barrier=bollard, motor_vehicle=yes        | yes        | yes       | yes
        barrier=bollard, access=yes               | yes        | yes       | yes
        barrier=bollard, access=private           | no         | private   | private
        barrier=bollard, bicycle=no               | no         | yes 10    | yes
        barrier=bollard, bicycle=no, foot=no      | no         | no        | no
        barrier=stile, access=yes                 | no         | no        | yes
        barrier=stile, bicycle=dismount           | no         | yes 10    | yes
        barrier=fence, foot=yes                   | no         | yes 10    | yes
        motor_vehicle=no                          | no         | yes       | yes
        highway=crossing, bicycle=no, foot=no     | yes        | yes       | yes
    ";
    assert_profiles(table, format_node);
}

#[test]
fn traffic_signals_add_a_delay_by_direction() {
    let table = "
        # tags                                      | car       | bike      | foot
        highway=traffic_signals                     | yes 4     | yes 6     | yes 6
        highway=traffic_signals, direction=forward  | yes 4/yes | yes 6/yes | yes 6/yes
        highway=traffic_signals, direction=backward | yes/yes 4 | yes/yes 6 | yes/yes 6
        highway=crossing, crossing=traffic_signals  | yes       | yes       | yes 6
    ";
    assert_profiles(table, format_node);
}

#[test]
fn node_with_a_vehicle_limit_is_a_barrier_only_for_larger_vehicles() {
    let tags = parse_tags("barrier=height_restrictor, maxheight=2.1");
    let [truck, car, bike] = [Profile::truck(), Profile::car(), Profile::bike()]
        .map(|profile| evaluate_node(&profile, &create_context(&profile), &tags));
    assert_eq!((truck.limit, truck.is_barrier), (Limit::new(LimitKind::Height, 210), true));
    assert_eq!([car, bike], [Default::default(); 2]);
}
