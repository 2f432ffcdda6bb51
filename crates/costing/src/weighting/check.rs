//! Rejects a profile or a key that needs data which a map lacks. Ignoring a part of a profile would
//! give routes that only appear to follow it.

use wayline_graph::file::IMPLIED_KEYS;
use wayline_graph::{Access, GraphKind, Network, RoadClass, Source};

use crate::profile::{Key, Profile, Rule, TurnOverrides};
use crate::way::get_complete_classes;

const FORMAT_1_HINT: &str =
    "the map is from file format 1, which has few tags; build it again from its extract";

/// Returns an error message if `profile` cannot be applied to `network`.
pub fn check_profile(network: &Network<'_>, profile: &Profile) -> Result<(), String> {
    let (metadata, name) = (&network.metadata, profile.name());
    let format_error = |line: Option<usize>, cause: &str| {
        let location = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        format!("cannot use the profile {name}: {location}{cause}")
    };
    if profile.mode() != metadata.mode {
        let (base, mode, own_mode) =
            (profile.base_name, metadata.mode.name(), profile.mode().name());
        let cause = format!(
            "its base is {base}, and this is a {mode} map; use a profile with base = \"{mode}\", \
             or build a {own_mode} map"
        );
        return Err(format_error(profile.base_line, &cause));
    }
    if let Some(cause) = find_unsupported_setting(network, profile) {
        return Err(format_error(None, &cause));
    }
    let inherited_count = profile.rules.iter().filter(|rule| rule.is_inherited).count();
    for (number, rule) in (1..).zip(&profile.rules[inherited_count..]) {
        let to_error = |cause| format_error(rule.line, &format!("rule {number}: {cause}"));
        let mut conditions = rule.when.iter().chain(&rule.unless);
        conditions
            .try_for_each(|condition| check_key(network, &condition.key))
            .map_err(to_error)?;
        let may_open = rule.effects.access.is_some_and(|access| access != Access::Closed);
        if may_open && is_format_1_osm(network) {
            return Err(to_error(format!("`access` can only be \"no\", because {FORMAT_1_HINT}")));
        }
        // Such a map has only durations, which include the delays of nodes.
        if rule.effects.changes_speed() && is_format_1_osm(network) {
            return Err(to_error(format!("speeds cannot change, because {FORMAT_1_HINT}")));
        }
        if metadata.source == Source::Osm
            && let Some(class) = find_unopenable_class(profile, rule).map(RoadClass::name)
        {
            return Err(to_error(format!(
                "a rule cannot open {class}, which the base profile does not use; \
                 list it under [access], and build the map with this profile"
            )));
        }
    }
    Ok(())
}

/// Returns an error message if the values of `key` are unknown on `network`.
pub fn check_key(network: &Network<'_>, key: &Key) -> Result<(), String> {
    let source = network.metadata.source;
    match key {
        Key::Class | Key::Area | Key::SlopePercent | Key::Pushed => Ok(()),
        Key::Tag(key) if key == "name" => Ok(()),
        _ if source == Source::Edges => Err(format!("an edge list has no {key}; use the key name")),
        _ if !has_implied_tags(network) => Ok(()),
        Key::Tag(key) if source == Source::Osm && IMPLIED_KEYS.contains(&key.as_str()) => Ok(()),
        _ => Err(format!("{key} is not stored, because {FORMAT_1_HINT}")),
    }
}

/// Returns a class that `rule` is meant to open, if no rule can open any of the classes that it names.
fn find_unopenable_class(profile: &Profile, rule: &Rule) -> Option<RoadClass> {
    let is_class_key =
        |key: &Key| *key == Key::Class || matches!(key, Key::Tag(key) if key == "highway");
    let condition = rule.when.iter().find(|condition| is_class_key(&condition.key))?;
    let mut classes =
        RoadClass::ALL.iter().copied().filter(|class| condition.matcher.matches(class.name()));
    let complete_classes = get_complete_classes(profile);
    let opens_nothing = classes.clone().all(|class| complete_classes >> class as u32 & 1 == 0);
    classes.next().filter(|_| opens_nothing && rule.effects.access == Some(Access::Open))
}

fn is_format_1_osm(network: &Network<'_>) -> bool {
    network.metadata.source == Source::Osm && has_implied_tags(network)
}

fn has_implied_tags(network: &Network<'_>) -> bool {
    network.roads.tags.complete_classes.is_none()
}

fn find_unsupported_setting(network: &Network<'_>, profile: &Profile) -> Option<String> {
    let (metadata, vehicle) = (&network.metadata, &profile.vehicle);
    let changes_base = profile.has_class_overrides || profile.turns != TurnOverrides::default();
    let has_turn_costs =
        TurnOverrides { traffic_signals_s: None, ..profile.turns } != TurnOverrides::default();
    let has_vehicle = *vehicle != Default::default();
    let has_other_base = profile.base.name != profile.mode().name();
    let cause = match (metadata.source, network.get_base_weights()) {
        (Source::Edges, _) if !profile.is_mode_default() => {
            "an edge list has weights, and no speeds or tags; omit the profile".into()
        }
        (_, Some(_)) if has_implied_tags(network) && profile.base_name != profile.mode().name() => {
            format!("{} needs tags, and {FORMAT_1_HINT}", profile.base_name)
        }
        (_, Some(_)) if profile.node_rules.iter().any(|rule| !rule.is_inherited) => {
            "the map has no tags of nodes; remove [[node_rules]], or build the map from an OSM extract".into()
        }
        (Source::Lines, _) if has_other_base => {
            format!(
                "{} needs OSM tags, and this is a line layer; use rules on its properties",
                profile.base.name
            )
        }
        (Source::Lines, _) if changes_base || has_vehicle => {
            "[speeds], [access], [turns] and [vehicle] need OSM tags, and this is a line layer; \
             use rules on its properties"
                .into()
        }
        (_, Some(base)) if base.profile_json.is_empty() => {
            format!("the map has another profile file built in, and {FORMAT_1_HINT}")
        }
        (_, Some(_)) if changes_base => {
            format!("[speeds], [access] and [turns] need tags, and {FORMAT_1_HINT}")
        }
        _ if profile.max_speed_kmh.is_some() && is_format_1_osm(network) => {
            format!("max_speed needs tags, and {FORMAT_1_HINT}")
        }
        (_, Some(_)) if vehicle.hazmat || vehicle.axle_load_t.is_some() => {
            format!("axle_load_t and hazmat need tags, and {FORMAT_1_HINT}")
        }
        (_, None) if has_turn_costs && metadata.graph_kind == GraphKind::NodeBased => {
            "walkers turn freely; set only traffic_signals_s under [turns]".into()
        }
        (_, None) => {
            let missing = get_complete_classes(profile) & !network.roads.tags.complete_classes?;
            let is_missing = |class: &&RoadClass| missing >> **class as u32 & 1 == 1;
            let class = RoadClass::ALL.iter().find(is_missing)?.name();
            format!(
                "[access] opens {class}, and the map lacks most ways of that class; \
                 build the map with this profile"
            )
        }
        (_, Some(_)) => return None,
    };
    Some(cause)
}
