//! Speeds in km/h, cost factors in percent, and durations and turn delays in seconds.

use wayline_graph::{Access, DirectionalAttributes, DrivingSide, Flags, RoadClass};

use super::{assert_profiles, assert_rows, evaluate_row, format_directions, format_speed_kmh};
use crate::Profile;
use crate::delays::Delays;
use crate::turn::{EdgeState, TurnAngle, TurnDelays};

fn format_cost_factor(profile: &Profile, row: &'static str) -> String {
    format_directions(profile, row, |properties| properties.cost_factor_percent.to_string())
}

fn format_duration_s(profile: &Profile, row: &'static str) -> String {
    let duration = evaluate_row(profile, row).and_then(|way| way.duration);
    duration.map_or("-".into(), |duration| duration.seconds().to_string())
}

#[test]
fn default_speed_depends_on_road_class() {
    let table = "
        # tags                                     | car   | bike   | foot
        highway=motorway                           | 90/no | no     | no
        highway=trunk                              | 85    | 16     | 5
        highway=primary                            | 65    | 16     | 5
        highway=secondary                          | 55    | 16     | 5
        highway=tertiary                           | 40    | 16     | 5
        highway=residential                        | 25    | 16     | 5
        highway=living_street                      | 10    | 14     | 5
        highway=service                            | 15    | 14     | 5
        highway=track                              | 10    | 12     | 5
        highway=cycleway                           | no    | 16     | 5
        highway=path                               | no    | 12     | 5
        highway=path, bicycle=designated           | no    | 14     | 5
        highway=footway                            | no    | 4.5    | 5
        highway=footway, bicycle=yes, motorcar=yes | 5     | 10     | 5
        highway=steps                              | no    | 1.5    | 2.5
        oneway=yes                                 | 25/no | 16/4.5 | 5
        route=ferry                                | 15    | 15     | 15
        route=shuttle_train                        | 50    | no     | no
    ";
    assert_profiles(table, format_speed_kmh);
}

#[test]
fn speed_limit_sets_or_caps_the_speed() {
    let table = "
        # tags                                    | car    | bike | foot
        maxspeed=50                               | 40     | 16   | 5
        maxspeed=10                               | 8      | 10   | 5
        maxspeed=20 mph                           | 25.7   | 16   | 5
        maxspeed=walk                             | 5.6    | 7    | 5
        maxspeed=50;30                            | 24     | 16   | 5
        maxspeed=DE:rural                         | 80     | 16   | 5
        maxspeed:type=DE:zone30                   | 24     | 16   | 5
        maxspeed=40, source:maxspeed=DE:urban     | 32     | 16   | 5
        maxspeed=70, maxspeed:advisory=40         | 32     | 16   | 5
        maxspeed=50, maxspeed:backward=30         | 40/24  | 16   | 5
        maxspeed=50, maxspeed:conditional=30 @ Su | 40     | 16   | 5
        maxspeed=0                                | 25     | 16   | 5
        maxspeed=9999                             | 25     | 16   | 5
        maxspeed=signals                          | 25     | 16   | 5
        maxspeed=none                             | 25     | 16   | 5
        highway=motorway, maxspeed=none           | 112/no | no   | no
        highway=motorway, maxspeed=DE:motorway    | 112/no | no   | no
        highway=service, maxspeed=50              | 15     | 14   | 5
        highway=track, maxspeed=100               | 10     | 12   | 5
        highway=living_street, maxspeed=5         | 4      | 5    | 5
    ";
    assert_profiles(table, format_speed_kmh);
}

#[test]
fn the_worst_of_surface_smoothness_and_tracktype_caps_the_speed() {
    let table = "
        # tags                                              | car | bike | foot
        highway=trunk, surface=asphalt                      | 85  | 16   | 5
        highway=trunk, surface=compacted                    | 70  | 14   | 5
        highway=trunk, surface=gravel                       | 40  | 10   | 5
        highway=trunk, surface=cobblestone                  | 30  | 8    | 5
        highway=trunk, surface=sand                         | 20  | 6    | 3.5
        highway=trunk, surface=mud                          | 10  | 4    | 3.5
        highway=trunk, surface=asphalt;gravel               | 40  | 10   | 5
        highway=trunk, surface=cheese                       | 85  | 16   | 5
        highway=trunk, surface=gravel, maxspeed=100         | 40  | 10   | 5
        highway=trunk, surface=asphalt, smoothness=very_bad | 20  | 6    | 5
        highway=trunk, smoothness=horrible                  | 10  | 4    | 5
        highway=track, tracktype=grade3                     | 10  | 8    | 5
        highway=path, sac_scale=mountain_hiking             | no  | 4.5  | 4
    ";
    assert_profiles(table, format_speed_kmh);
}

#[test]
fn cost_factor_depends_on_road_class_and_tags() {
    let table = "
        # tags                                 | car | bike | foot
        highway=trunk                          | 100 | 250  | 150
        highway=primary                        | 100 | 160  | 115
        highway=primary, cycleway:right=lane   | 100 | 110  | 115
        highway=primary, sidewalk=both         | 100 | 160  | 100
        highway=residential                    | 100 | 115  | 100
        cyclestreet=yes                        | 100 | 100  | 100
        highway=cycleway                       | no  | 100  | 110
        highway=service, service=parking_aisle | 200 | 120  | 100
        highway=residential, area=yes          | 200 | 115  | 100
        highway=track                          | 150 | 110  | 100
        highway=footway                        | no  | 130  | 100
        highway=steps                          | no  | 300  | 100
        highway=steps, ramp:bicycle=yes        | no  | 130  | 100
    ";
    assert_profiles(table, format_cost_factor);
}

#[test]
fn duration_applies_only_to_ferries_shuttle_trains_and_movable_bridges() {
    let table = "
        # tags                            | car  | bike | foot
        route=ferry, duration=01:15       | 4500 | 4500 | 4500
        route=ferry, duration=PT20M       | 1200 | 1200 | 1200
        route=ferry, duration=soon        | -    | -    | -
        route=shuttle_train, duration=35  | 2100 | -    | -
        bridge=movable, duration=00:05:00 | 300  | 300  | 300
        duration=01:15                    | -    | -    | -
    ";
    assert_profiles(table, format_duration_s);
}

/// Returns each mode's rounded delay for a turn from a street. `row` is `angle, driving side, target`.
fn compute_turn_delays_s(row: &str) -> Vec<String> {
    let create_attributes = |class: RoadClass, flags| DirectionalAttributes {
        class: class as u8,
        flags,
        ..DirectionalAttributes::with_access(Access::Open)
    };
    let street = create_attributes(RoadClass::Residential, Flags::default());
    let [angle, side, target] = row.split(", ").collect::<Vec<_>>()[..] else { panic!("{row}") };
    let to = match target {
        "ferry" => create_attributes(RoadClass::Ferry, Flags::default()),
        "movable bridge" => create_attributes(RoadClass::Residential, Flags::MOVABLE),
        "pushing" => create_attributes(RoadClass::Footway, Flags::PUSHED),
        _ => street,
    };
    let side = if side == "left" { DrivingSide::Left } else { DrivingSide::Right };
    // The incoming road points south from the junction, so `angle` is the outgoing road's bearing.
    let to_bearing = (angle.parse::<i32>().unwrap().rem_euclid(360) * 100) as u16;
    let format_delay = |profile| {
        let delays = TurnDelays::new(&Delays::for_profile(&profile), side);
        let turn_delay = match target {
            "u-turn" => delays.u_turn,
            _ => {
                delays.get_angle_delay(EdgeState::new(&street), TurnAngle::new(18_000, to_bearing))
            }
        };
        let entry_delay = delays.get_entry_delay(EdgeState::new(&street), EdgeState::new(&to));
        (turn_delay + entry_delay).seconds().round().to_string()
    };
    [Profile::car(), Profile::bike(), Profile::foot()].map(format_delay).into()
}

#[test]
fn turn_delay_depends_on_angle_driving_side_and_outgoing_edge() {
    let table = "
        # turn                   | car | bike | foot
        0, right, street         | 0   | 0    | 0
        90, right, street        | 4   | 2    | 0
        -90, right, street       | 6   | 5    | 0
        90, left, street         | 6   | 5    | 0
        -90, left, street        | 4   | 2    | 0
        170, right, street       | 7   | 4    | 0
        180, right, u-turn       | 30  | 10   | 0
        0, right, ferry          | 300 | 300  | 300
        0, right, movable bridge | 30  | 30   | 30
        0, right, pushing        | 0   | 10   | 0
    ";
    assert_rows(table, compute_turn_delays_s);
}
