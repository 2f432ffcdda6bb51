//! The explanation of a way's access, speed and cost.

use wayline::{Avoid, Changes, Speed, SpeedTarget};
use wayline_tests::AsciiMap;

fn create_streets() -> AsciiMap {
    let diagram = "
        a-b-c
          |
          d";
    AsciiMap::new(diagram)
        .add_tagged_streets("abc", "name=Main surface=sett oneway=yes toll=yes source=survey")
        .add_tagged_streets("bd", "maxheight=3")
}

#[test]
fn explanation_has_the_tags_rules_and_weights_of_each_direction() {
    let toml = "base = 'car'\nrules = [
        { when = { lit = 'yes' }, cost_factor = 5 },
        { when = { surface = 'sett' }, speed_kmh = 18, cost_factor = 2 },
    ]";
    for map in create_streets().build_with_profile(toml) {
        let explanation = map.router.explain(1).unwrap();
        let tags = explanation.tags.iter().map(|(key, value)| format!("{key}={value}"));
        assert_eq!(
            Vec::from_iter(tags).join(" "),
            "@country=GA @time_zone=Africa/Libreville highway=residential name=Main oneway=yes surface=sett toll=yes"
        );
        let [section] = &explanation.sections[..] else { panic!("{explanation:?}") };
        let (forward, backward) = (&section.forward, &section.backward);
        assert_eq!(
            [section.length_m, forward.speed_kmh, forward.duration_s, forward.cost],
            [200.0, 18.0, 40.0, 80.0].map(Some)
        );
        assert_eq!(forward.rules, ["rule 2: when surface = sett: speed_kmh = 18, cost_factor = 2"]);
        assert_eq!((&*forward.access, &*backward.access, backward.cost), ("yes", "no", None));
    }
}

#[test]
fn changes_add_notes_and_split_a_way_into_sections() {
    let speed = Speed { target: SpeedTarget::Nodes('b' as i64, 'c' as i64), kmh: 9.0 };
    let changes = Changes::default().height_m(4.0).avoid(Avoid::Toll).speeds([speed]);
    let map = create_streets().build_car().with_changes(changes);
    let sections = map.router.explain(1).unwrap().sections;
    let notes = Vec::from_iter(sections.iter().map(|section| section.forward.notes.join(", ")));
    assert_eq!(notes, ["avoided", "avoided, current speed"]);
    assert_eq!(sections[1].forward.speed_kmh, Some(9.0));

    let limited = map.router.explain(2).unwrap().sections.remove(0).forward;
    assert_eq!((&*limited.access, limited.notes), ("no", vec!["vehicle limit".into()]));
    let map = create_streets().build_car().with_changes(Changes::default().close_way(2));
    let closed = map.router.explain(2).unwrap().sections.remove(0).backward;
    assert_eq!((&*closed.access, closed.notes), ("no", vec!["closure".into()]));
}

#[test]
fn unknown_way_is_an_error() {
    let message = create_streets().build_car().router.explain(99).unwrap_err().to_string();
    assert!(message.contains("99"), "{message}");
}
