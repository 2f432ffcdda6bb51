//! The flags and signs of ways.

use wayline_graph::{Flags, RoadClass};

use super::{assert_profiles, assert_rows, format_directions, join_directions, parse_tags};
use crate::Profile;
use crate::tags::Signs;

fn format_flags(profile: &Profile, row: &'static str) -> String {
    format_directions(profile, row, |properties| {
        let names = [
            (Flags::TOLL, "toll"),
            (Flags::TUNNEL, "tunnel"),
            (Flags::BRIDGE, "bridge"),
            (Flags::MOVABLE, "movable"),
            (Flags::UNPAVED, "unpaved"),
            (Flags::ROUNDABOUT, "round"),
        ];
        let set_names: Vec<_> = names
            .iter()
            .filter(|(flag, _)| properties.flags.contains(*flag))
            .map(|(_, name)| *name)
            .collect();
        if set_names.is_empty() { "-".into() } else { set_names.join("+") }
    })
}

fn format_signs(row: &'static str) -> Vec<String> {
    let signs = Signs::parse(&parse_tags(row), RoadClass::Residential);
    let replace_empty = |text: String| if text.is_empty() { "-".into() } else { text };
    let [destinations, lanes] = [signs.destinations, signs.turn_lanes]
        .map(|texts| join_directions(texts.map(replace_empty)));
    vec![replace_empty(signs.reference), destinations, lanes]
}

#[test]
fn flags_are_parsed() {
    let table = "
        # tags                          | car            | bike           | foot
        toll=yes                        | toll           | toll           | toll
        toll=no                         | -              | -              | -
        toll:hgv=yes                    | -              | -              | -
        toll:motorcar=yes               | toll           | -              | -
        toll=yes, toll:bicycle=no       | toll           | -              | toll
        tunnel=yes                      | tunnel         | tunnel         | tunnel
        tunnel=building_passage         | -              | -              | -
        bridge=viaduct                  | bridge         | bridge         | bridge
        bridge=movable                  | bridge+movable | bridge+movable | bridge+movable
        surface=gravel                  | unpaved        | unpaved        | unpaved
        surface=cobblestone             | -              | -              | -
        highway=track                   | unpaved        | unpaved        | unpaved
        highway=track, tracktype=grade1 | -              | -              | -
        highway=track, surface=asphalt  | -              | -              | -
        junction=roundabout             | round/no       | round          | round
    ";
    assert_profiles(table, format_flags);
}

#[test]
fn sign_texts_are_parsed_by_direction() {
    let table = "
        # tags                              | ref  | destination | lanes
        ref=E 75                            | E 75 | -           | -
        destination=Oulu, oneway=yes        | -    | Oulu/-      | -
        destination=Oulu, oneway=-1         | -    | -/Oulu      | -
        destination:backward=Oulu           | -    | -/Oulu      | -
        destination=Oulu, destination:ref=4 | -    | 4: Oulu/-   | -
        destination:street=Quay Road        | -    | Quay Road/- | -
        turn:lanes=left|through, oneway=yes | -    | -           | left|through/-
        turn:lanes:backward=right           | -    | -           | -/right
    ";
    assert_rows(table, format_signs);
}
