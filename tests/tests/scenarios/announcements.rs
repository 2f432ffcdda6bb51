//! Languages, voice instructions, banners and speed limits.

use wayline::{Language, Maneuver, Modifier, SpeedLimit, Step, StepOptions, Units};
use wayline_tests::{AsciiMap, BuiltMap};

fn get_steps<'a>(map: &'a BuiltMap, stops: &str, options: StepOptions) -> Vec<Step<'a>> {
    let options = options.voice_instructions(true).banners(true);
    map.router.steps_with(&map.query_route(stops).unwrap(), &options).unwrap().remove(0)
}

fn list_announcements(step: &Step<'_>) -> Vec<(f64, String)> {
    Vec::from_iter(
        step.voice_instructions.iter().map(|voice| (voice.distance_m.round(), voice.text.clone())),
    )
}

/// Returns a map with 4 km of a road with `tags` from `a` to `b`, where a road with `side_tags` goes to `d`.
fn create_turn(tags: &str, side_tags: &str) -> AsciiMap {
    let diagram = "
        a---------b-c
                  d";
    AsciiMap::with_scale(400.0, diagram).add_ways("abc", tags).add_tagged_streets("bd", side_tags)
}

#[test]
fn faster_roads_announce_earlier_and_more_often() {
    let get_distances_m = |map: BuiltMap| {
        Vec::from_iter(
            list_announcements(&get_steps(&map, "ad", StepOptions::default())[0])
                .into_iter()
                .skip(1)
                .map(|announcement| announcement.0),
        )
    };
    let fast = get_distances_m(create_turn("highway=trunk maxspeed=110", "").build_car());
    let slow = get_distances_m(create_turn("highway=residential", "").build_car());
    let walking = get_distances_m(create_turn("highway=residential", "").build_foot());
    assert_eq!([fast.len(), slow.len(), walking.len()], [3, 2, 2]);
    assert!(fast[1] > 2.0 * slow[0] && slow[0] > 2.0 * walking[0], "{fast:?} {slow:?} {walking:?}");
    assert!(fast[2] > slow[1] && slow[1] > walking[1], "{fast:?} {slow:?} {walking:?}");
}

#[test]
fn announcements_have_the_language_and_the_units() {
    let map =
        create_turn("highway=residential name=Main", "name=Kerkstraat name:fr=Église").build_car();
    let get_text = |options| list_announcements(&get_steps(&map, "ad", options)[0]).remove(1).1;
    let select = |tag: &str| StepOptions::default().language(tag.parse().unwrap());
    assert_eq!(get_text(StepOptions::default()), "In 200 metres, turn right onto Kerkstraat");
    assert_eq!(
        get_text(select("en-US").units(Units::Imperial)),
        "In 700 feet, turn right onto Kerkstraat"
    );
    assert_eq!(get_text(select("FR_be")), "Dans 200 mètres, tournez à droite sur Église");
    assert!(get_text(select("de")).contains("Kerkstraat"));
    let message = "tlh".parse::<Language>().unwrap_err().to_string();
    assert!(message.contains("tlh") && message.contains("de, en, es, fr, it, nl, pt"), "{message}");
}

#[test]
fn street_names_are_escaped_in_ssml() {
    let map = create_turn("highway=residential", "name=<break/>&{$road}").build_car();
    let steps = get_steps(&map, "ad", StepOptions::default());
    let voice = steps[0].voice_instructions.last().unwrap();
    assert_eq!(voice.text, "Turn right onto <break/>&{$road}");
    assert_eq!(voice.to_ssml(), "<speak>Turn right onto &lt;break/&gt;&amp;{$road}</speak>");
}

#[test]
fn close_maneuvers_are_announced_together() {
    let diagram = "
        a-------------------b-c
                            |
                            |
                          f-d-------------------e";
    let ascii_map = AsciiMap::with_scale(10.0, diagram).add_tagged_streets("abc", "name=Main");
    let map = ascii_map
        .add_tagged_streets("bd", "name=Short")
        .add_tagged_streets("fde", "name=Last")
        .build_car();
    let text =
        list_announcements(&get_steps(&map, "ae", StepOptions::default())[0]).pop().unwrap().1;
    assert_eq!(text, "Turn right onto Short, then at the end of the road, turn left onto Last");
}

#[test]
fn banner_of_an_exit_has_its_number_and_later_its_lanes() {
    let diagram = "
        a-------------------b-----c
                                 d";
    let map = AsciiMap::with_scale(100.0, diagram)
        .add_ways("ab", "highway=motorway turn:lanes=through|through;slight_right")
        .add_ways("bc", "highway=motorway")
        .add_ways("bd", "highway=motorway_link oneway=yes destination=Town")
        .tag_node('b', "highway=motorway_junction ref=12")
        .build_car();
    let steps = get_steps(&map, "ad", StepOptions::default());
    let [far, near] = &steps[0].banners[..] else { panic!("{:?}", steps[0].banners) };
    assert_eq!((far.maneuver, &*far.text, &*far.exit_number), (Maneuver::OffRamp, "Town", "12"));
    assert!(
        far.lanes.is_empty() && far.distance_m == steps[0].distance_m && near.distance_m < 1_000.0
    );
    assert_eq!(
        Vec::from_iter(near.lanes.iter().map(|lane| lane.active_arrow)),
        [None, Some(Modifier::SlightRight)]
    );
}

#[test]
fn banner_of_a_roundabout_has_the_angle_to_its_exit() {
    let diagram = "
                 n
                 |
                 a
        w-------b d-------e
                 c
                 |
                 s";
    let map = AsciiMap::new(diagram)
        .add_tagged_streets("abcda", "junction=roundabout")
        .add_streets("wb de na cs")
        .build_car();
    for (stops, expected) in [("ws", 90), ("we", 180), ("wn", 270)] {
        let degrees =
            get_steps(&map, stops, StepOptions::default())[0].banners[0].roundabout_degrees;
        assert!(degrees.unwrap().abs_diff(expected) <= 1, "{stops}: {degrees:?}");
    }
}

#[test]
fn speed_limits_keep_the_unit_of_their_signs() {
    let map = AsciiMap::new("a-b-c-d-e")
        .add_tagged_streets("ab", "maxspeed:forward=50 maxspeed:backward=30")
        .add_tagged_streets("bc", "maxspeed=20mph")
        .add_tagged_streets("cd", "maxspeed=none")
        .add_streets("de")
        .build_car();
    let get_limits = |stops| map.router.speed_limits(&map.query_route(stops).unwrap()).unwrap();
    use SpeedLimit::*;
    assert_eq!(get_limits("ae"), [Kmh(50), Mph(20), Unlimited, Unknown]);
    assert_eq!(get_limits("ba"), [Kmh(30)]);
}

#[test]
fn exit_that_leads_back_has_a_full_circle() {
    let diagram = "
                 a
        v-------b
                   d
        w-------c
                 e";
    let ascii_map =
        AsciiMap::with_scale(10.0, diagram).add_tagged_streets("cedabc", "junction=roundabout");
    let map = ascii_map.add_tagged_streets("wc bv", "oneway=yes").build_car();
    let banner = get_steps(&map, "wv", StepOptions::default())[0].banners[0].clone();
    assert_eq!((banner.roundabout_degrees, banner.modifier), (Some(359), Some(Modifier::UTurn)));
}
