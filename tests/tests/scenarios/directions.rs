//! Turn-by-turn instructions, intersections and segments.

use wayline::{Maneuver, Modifier, RouteOptions};
use wayline_tests::{AsciiMap, BuiltMap};

/// Asserts, for each case's stops, the instructions between the departure and the arrival.
#[track_caller]
fn assert_instructions(map: &BuiltMap, cases: &[(&str, &[&str])]) {
    for &(stops, expected) in cases {
        let steps = map.router.steps(&map.query_route(stops).unwrap()).unwrap().remove(0);
        let instructions =
            Vec::from_iter(steps[1..steps.len() - 1].iter().map(ToString::to_string));
        assert_eq!(instructions, expected, "{stops}");
    }
}

fn create_crossroads() -> AsciiMap {
    let diagram = "
            n
            |
        w---x---e---f
            |       |
            s       g";
    AsciiMap::new(diagram)
        .add_tagged_streets("wx xe", "name=Main")
        .add_tagged_streets("nx xs", "name=Cross")
}

#[test]
fn turn_has_an_instruction_and_going_straight_has_none() {
    let map = create_crossroads().add_tagged_streets("efg", "name=Main").build_car();
    assert_instructions(
        &map,
        &[("wg", &[]), ("wn", &["Turn left onto Cross"]), ("ws", &["Turn right onto Cross"])],
    );
}

#[test]
fn depart_has_compass_direction_and_arrive_has_side() {
    let map = AsciiMap::new("a-----b\n 1   2")
        .add_tagged_streets("ab", "name=Main ref=A1;B2")
        .build_car();
    for (stops, expected) in [
        ("12", ["Head east on Main (A1/B2)", "Arrive on the right"]),
        ("21", ["Head west on Main (A1/B2)", "Arrive on the left"]),
        ("ba", ["Head west on Main (A1/B2)", "Arrive"]),
    ] {
        let steps = map.router.steps(&map.query_route(stops).unwrap()).unwrap().remove(0);
        assert_eq!(Vec::from_iter(steps.iter().map(ToString::to_string)), expected);
    }
}

#[test]
fn name_change_has_an_instruction_except_for_bridges_and_unnamed_ways() {
    let create_road = |middle_tags: &str, last_tags: &str| {
        let ascii_map = AsciiMap::new("a---b-c---d").add_tagged_streets("ab", "name=Main");
        ascii_map
            .add_tagged_streets("bc", middle_tags)
            .add_tagged_streets("cd", last_tags)
            .build_car()
    };
    assert_instructions(&create_road("name=Main", "name=High"), &[("ad", &["Continue onto High"])]);
    assert_instructions(&create_road("name=Bridge", "name=Main"), &[("ad", &[])]);
    assert_instructions(&create_road("name=Main", "name=MAIN"), &[("ad", &[])]);
    assert_instructions(&create_road("", "name=Main"), &[("ad", &[])]);
    assert_instructions(&create_road("name=Main ref=7", ""), &[("ad", &[])]);
}

#[test]
fn end_of_road_and_turning_road_have_instructions() {
    let ascii_map = AsciiMap::new("a---b---c\n\n    d");
    let map = ascii_map
        .clone()
        .add_tagged_streets("abc", "name=Main")
        .add_tagged_streets("bd", "name=Side")
        .build_car();
    assert_instructions(&map, &[("da", &["At the end of the road, turn left onto Main"])]);
    let map = ascii_map
        .add_tagged_streets("abd", "name=Main")
        .add_tagged_streets("bc", "name=Side")
        .build_car();
    assert_instructions(
        &map,
        &[("ad", &["Turn right to stay on Main"]), ("ac", &["Continue onto Side"])],
    );
}

#[test]
fn service_road_does_not_count_as_a_competing_turn() {
    let ascii_map = AsciiMap::new("a---b---c\n\n    d").add_tagged_streets("abd", "name=Main");
    assert_instructions(
        &ascii_map.add_ways("bc", "highway=service").build_car(),
        &[("ad", &[]), ("ac", &["Go straight"])],
    );
}

#[test]
fn fork_instruction_names_the_side() {
    let diagram = "
                    c
        a---b
                    d";
    let map = AsciiMap::new(diagram)
        .add_tagged_streets("ab", "name=Main")
        .add_tagged_streets("bc", "name=Upper")
        .add_tagged_streets("bd", "name=Lower")
        .build_car();
    assert_instructions(
        &map,
        &[
            ("ac", &["Keep left at the fork onto Upper"]),
            ("ad", &["Keep right at the fork onto Lower"]),
        ],
    );
}

#[test]
fn motorway_steps_include_ramps_merge_and_lanes() {
    let diagram = "
        a-------b-----------------c-------d
                      e     f
                      g-----h---i";
    let map = AsciiMap::new(diagram)
        .add_ways("ab", "highway=motorway ref=M1 turn:lanes=through|through;slight_right")
        .add_ways("bcd", "highway=motorway ref=M1")
        .add_ways(
            "beg",
            "highway=motorway_link oneway=yes destination=Town;Port destination:ref=B7",
        )
        .add_ways("hfc", "highway=motorway_link oneway=yes")
        .add_tagged_streets("ghi", "name=Low")
        .tag_node('b', "highway=motorway_junction ref=12 exit_to=Elsewhere")
        .build_car();
    assert_instructions(
        &map,
        &[
            ("ad", &[]),
            ("ai", &["Take exit 12 on the right towards B7: Town, Port", "Continue onto Low"]),
            ("gd", &["Take the slip road on the left towards M1", "Merge left onto M1"]),
        ],
    );

    for (stops, expected) in [("ad", [true, true]), ("ai", [false, true])] {
        let steps = map.router.steps(&map.query_route(stops).unwrap()).unwrap().remove(0);
        let exit = steps.iter().flat_map(|step| &step.intersections).nth(1).unwrap();
        assert_eq!(Vec::from_iter(exit.lanes.iter().map(|lane| lane.is_valid)), expected);
        assert_eq!(exit.lanes[1].arrows, [Modifier::Straight, Modifier::SlightRight]);
        assert_eq!(Vec::from_iter(exit.classes()), ["motorway"]);
    }
}

fn create_roundabout(tags: &str) -> AsciiMap {
    let diagram = "
              n
              |
              a
        w---b 1 d---e
             2c
              |
              s";
    let ascii_map =
        AsciiMap::new(diagram).add_tagged_streets("abcda", &format!("junction=roundabout {tags}"));
    ascii_map.add_tagged_streets("wb", "name=West").add_tagged_streets("de", "name=East")
}

#[test]
fn roundabout_exits_are_counted() {
    let four_exits = create_roundabout("")
        .add_tagged_streets("cs", "name=South")
        .add_tagged_streets("an", "name=North");
    assert_instructions(
        &four_exits.build_car(),
        &[
            (
                "ws",
                &[
                    "At the roundabout, take the 1st exit onto South",
                    "Leave the roundabout onto South",
                ],
            ),
            (
                "wn",
                &[
                    "At the roundabout, take the 3rd exit onto North",
                    "Leave the roundabout onto North",
                ],
            ),
            ("wd", &["Enter the roundabout"]),
            ("ce", &["Leave the roundabout onto East"]),
        ],
    );
    for no_exit in [
        create_roundabout("").add_tagged_streets("sc", "oneway=yes"),
        create_roundabout("").add_ways("cs", "highway=service"),
    ] {
        let expected =
            ["At the roundabout, take the 1st exit onto East", "Leave the roundabout onto East"];
        assert_instructions(&no_exit.build_car(), &[("we", &expected)]);
    }
    let expected =
        ["At the Park roundabout, take the 1st exit onto East", "Leave the roundabout onto East"];
    assert_instructions(&create_roundabout("name=Park").build_car(), &[("we", &expected)]);
}

#[test]
fn roundabout_exit_at_the_entry_node_is_the_first() {
    let diagram = "
              a
        w---b   d---e
              c

            s";
    let ring = AsciiMap::new(diagram).add_tagged_streets("abcda", "junction=roundabout");
    let map = ring
        .add_streets("wb")
        .add_tagged_streets("bs", "name=South")
        .add_tagged_streets("de", "name=East")
        .build_car();
    assert_instructions(
        &map,
        &[
            ("ws", &["At the roundabout, take the 1st exit onto South"]),
            (
                "we",
                &[
                    "At the roundabout, take the 2nd exit onto East",
                    "Leave the roundabout onto East",
                ],
            ),
        ],
    );
}

#[test]
fn two_turns_across_a_median_collapse_to_a_u_turn() {
    let diagram = "
        f-------e-------d

        a-------b-------c";
    let ascii_map =
        AsciiMap::with_scale(10.0, diagram).add_tagged_streets("abc def", "name=Main oneway=yes");
    assert_instructions(
        &ascii_map.add_streets("be").build_car(),
        &[("af", &["Turn round to stay on Main"])],
    );
}

#[test]
fn staggered_intersection_has_no_step_unless_a_road_continues_straight() {
    let diagram = "
                        n
        a---------------b---------------c
                        d---------------e
                        s";
    let ascii_map = AsciiMap::with_scale(8.0, diagram)
        .add_tagged_streets("ab de", "name=Main")
        .add_tagged_streets("nbds", "name=Cross");
    assert_instructions(&ascii_map.build_car(), &[("ae", &[])]);
    assert_instructions(
        &ascii_map.add_streets("bc").build_car(),
        &[("ae", &["Turn right onto Cross", "Turn left onto Main"])],
    );
}

#[test]
fn slip_road_at_an_intersection_collapses_to_one_turn() {
    let diagram = "
        a-------b-----c-----d
                   e  |
                      |
                      f
                      |
                      |
                      |
                      g";
    let map = AsciiMap::with_scale(10.0, diagram)
        .add_ways("abcd", "highway=primary name=Main")
        .add_ways("cfg", "highway=primary name=Cross")
        .add_ways("bef", "highway=primary_link oneway=yes")
        .build_car();
    assert_instructions(&map, &[("ag", &["Turn right onto Cross"]), ("ad", &[])]);
}

#[test]
fn ferry_and_pushing_have_instructions() {
    let create_road = |tags| {
        AsciiMap::new("a---b---c---d").add_tagged_streets("ab cd", "name=Quay").add_ways("bc", tags)
    };
    assert_instructions(
        &create_road("route=ferry name=Pont").build_car(),
        &[("ad", &["Take the ferry Pont", "Leave the ferry and continue on Quay"])],
    );
    assert_instructions(
        &create_road("highway=footway").build_bike(),
        &[("ad", &["Continue, pushing the bike", "Continue cycling on Quay"])],
    );
}

#[test]
fn ferry_of_several_ways_is_boarded_once() {
    let map = AsciiMap::new("a---b-----c-----d---e")
        .add_tagged_streets("ab de", "name=Quay")
        .add_ways("bc", "route=ferry name=Out")
        .add_ways("cd", "route=ferry name=In")
        .build_car();
    assert_instructions(
        &map,
        &[("ae", &["Take the ferry Out", "Leave the ferry and continue on Quay"])],
    );
}

#[test]
fn overlapping_ways_are_no_fork() {
    let ascii_map = AsciiMap::new("a---b---c---d---e").add_tagged_streets("abcde bcd", "name=Main");
    assert_instructions(&ascii_map.build_car(), &[("ae", &[]), ("ea", &[])]);
}

#[test]
fn gentle_fork_onto_a_loop_is_no_sharp_turn() {
    let diagram = "
        a-------b-----------c
                     e
                      f
        h-----------g----i";
    let map = AsciiMap::with_scale(5.0, diagram)
        .add_ways("abc", "highway=primary name=Main")
        .add_ways("igh", "highway=primary name=Back oneway=yes")
        .add_ways("befg", "highway=primary_link oneway=yes")
        .build_car();
    let steps = map.router.steps(&map.query_route("ah").unwrap()).unwrap().remove(0);
    assert_eq!(steps[1].modifier, Some(Modifier::SlightRight), "{}", steps[1]);
}

#[test]
fn mini_roundabout_counts_its_exits() {
    let map = create_crossroads().tag_node('x', "highway=mini_roundabout").build_car();
    assert_instructions(
        &map,
        &[
            ("ws", &["At the roundabout, take the 1st exit onto Cross"]),
            ("we", &["At the roundabout, take the 2nd exit onto Main"]),
            ("wn", &["At the roundabout, take the 3rd exit onto Cross"]),
        ],
    );
}

#[test]
fn roundabout_name_does_not_repeat_the_word_roundabout() {
    for (name, expected) in
        [("Oak", "At the Oak roundabout,"), ("Oak_Roundabout", "At Oak_Roundabout,")]
    {
        let map = create_roundabout(&format!("name={name}")).build_car();
        let steps = map.router.steps(&map.query_route("we").unwrap()).unwrap().remove(0);
        assert_eq!(steps[1].to_string(), format!("{expected} take the 1st exit onto East"));
    }
}

#[test]
fn walker_has_no_step_for_a_jog_at_a_kerb() {
    let diagram = "
                            n
        a-------------------b--e
                         f--c-------------------d
                            s";
    let map =
        AsciiMap::with_scale(3.0, diagram).add_ways("abe fcd nbcs", "highway=footway").build_foot();
    assert_instructions(&map, &[("ad", &[])]);
}

#[test]
fn intersection_lists_allowed_branches() {
    let map =
        create_crossroads().add_restriction("wx > x > nx", "restriction=no_left_turn").build_car();
    let steps = map.router.steps(&map.query_route("ws").unwrap()).unwrap().remove(0);
    let junction = &steps[1].intersections[0];
    let branches =
        Vec::from_iter(junction.branches().iter().map(|branch| (branch.bearing, branch.is_open)));
    assert_eq!(branches, [(0, false), (90, true), (180, true), (270, false)]);
    assert_eq!([junction.arrival_index, junction.departure_index], [Some(3), Some(2)]);
    assert_eq!([steps[1].bearing_before, steps[1].bearing_after], [90, 180]);
}

#[test]
fn pass_through_point_has_a_step_only_for_a_u_turn() {
    let mut map = AsciiMap::new("a-1-2-3-b").add_tagged_streets("ab", "name=Main").build_car();
    map.options = RouteOptions::default().turn_at_via_points(true);
    let (depart, arrive) = ((Maneuver::Depart, None), (Maneuver::Arrive, None));
    let turn = (Maneuver::Continue, Some(Modifier::UTurn));
    for (stops, expected) in [("123", &[depart, arrive][..]), ("132", &[depart, turn, arrive])] {
        let mut route = map.query_route(stops).unwrap();
        route.pass_through(|_| true);
        let steps = map.router.steps(&route).unwrap().concat();
        assert_eq!(
            Vec::from_iter(steps.iter().map(|step| (step.maneuver, step.modifier))),
            expected
        );
    }
}

#[test]
fn segments_report_their_end_node_ids() {
    let map = AsciiMap::new("a-1-b-c-2-d").add_streets("abcd").build_car();
    for (stops, expected) in [("12", "ab bc cd"), ("21", "dc cb ba"), ("b2", "bc cd"), ("cb", "cb")]
    {
        let segments = map.router.segments(&map.query_route(stops).unwrap()).unwrap().concat();
        let node_names = segments
            .iter()
            .map(|segment| String::from_iter(segment.nodes.map(|id| char::from(id as u8))));
        assert_eq!(Vec::from_iter(node_names).join(" "), expected);
    }
}

#[test]
fn route_from_another_map_is_rejected() {
    let route = create_crossroads().build_car().query_route("ns").unwrap();
    let other_map = AsciiMap::new("a-b").add_streets("ab").build_car();
    assert!(other_map.router.steps(&route).unwrap_err().to_string().contains("another map"));
}
