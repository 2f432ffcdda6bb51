//! Access on ways. In a cell, `avoid` is `Access::Discouraged`, `dest` is `Access::Destination`,
//! and `push` is a bike that is pushed.

use super::{assert_profiles, format_access};

#[test]
fn default_access_depends_on_road_class() {
    let table = "
        # tags                                      | car  | bike | foot
        highway=motorway, oneway=no                 | yes  | no   | no
        highway=motorway_link                       | yes  | no   | no
        highway=trunk                               | yes  | yes  | yes
        highway=trunk, motorroad=yes                | yes  | no   | no
        highway=primary                             | yes  | yes  | yes
        highway=tertiary_link                       | yes  | yes  | yes
        highway=unclassified                        | yes  | yes  | yes
        highway=living_street                       | yes  | yes  | yes
        highway=road                                | yes  | yes  | yes
        highway=service                             | yes  | yes  | yes
        highway=service, service=driveway           | yes  | yes  | yes
        highway=service, service=emergency_access   | no   | yes  | yes
        highway=track                               | dest | yes  | yes
        highway=busway                              | no   | no   | no
        highway=pedestrian                          | no   | push | yes
        highway=pedestrian, area=yes                | no   | push | yes
        highway=service, area=yes                   | yes  | yes  | yes
        highway=residential, area=yes               | yes  | yes  | yes
        highway=cycleway                            | no   | yes  | yes
        highway=path                                | no   | yes  | yes
        highway=bridleway                           | no   | push | yes
        highway=footway                             | no   | push | yes
        highway=corridor                            | no   | push | yes
        highway=steps                               | no   | push | yes
        highway=elevator                            | no   | push | yes
        highway=platform                            | no   | push | yes
        railway=platform                            | no   | push | yes
        highway=bus_stop, public_transport=platform | no   | push | yes
        man_made=pier                               | no   | push | yes
        highway=raceway                             | no   | no   | no
        railway=rail                                | no   | no   | no
    ";
    assert_profiles(table, format_access);
}

#[test]
fn most_specific_access_key_takes_precedence() {
    let table = "
        # tags                           | car     | bike     | foot
        access=no                        | no      | no       | no
        vehicle=no                       | no      | push     | yes
        motor_vehicle=no                 | no      | yes      | yes
        access:motor_vehicle=no          | no      | yes      | yes
        access=no, access:bicycle=yes    | no      | yes      | no
        motorcar=no                      | no      | yes      | yes
        bicycle=no                       | yes     | push     | yes
        foot=no                          | yes     | yes      | no
        bicycle=no, foot=no              | yes     | no       | no
        hgv=no, motorcycle=no, psv=no    | yes     | yes      | yes
        access=no, vehicle=yes           | yes     | yes      | no
        access=no, foot=yes              | no      | push     | yes
        access=no, bus=yes               | no      | no       | no
        vehicle=no, motor_vehicle=yes    | yes     | push     | yes
        motor_vehicle=no, motorcar=yes   | yes     | yes      | yes
        motor_vehicle=yes, motorcar=no   | no      | yes      | yes
        access=no, motorcar=unknown      | no      | no       | no
        access=private, bicycle=yes      | private | yes      | private
        access=private, foot=yes         | private | push     | yes
        motor_vehicle:forward=no         | no/yes  | yes      | yes
        vehicle:backward=no              | yes/no  | yes/push | yes
        access=no, access:backward=yes   | no/yes  | no/yes   | no/yes
        vehicle:forward=no, motorcar=yes | yes     | push/yes | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn access_values_and_lists_are_parsed() {
    let table = "
        # tags                                  | car     | bike    | foot
        access=permissive                       | yes     | yes     | yes
        access=designated                       | yes     | yes     | yes
        access=unknown                          | yes     | yes     | yes
        access=discouraged                      | avoid   | avoid   | avoid
        access=destination                      | dest    | dest    | dest
        access=delivery                         | dest    | dest    | dest
        access=customers                        | dest    | dest    | dest
        access=private                          | private | private | private
        access=permit                           | private | private | private
        access=military                         | no      | no      | no
        vehicle=destination                     | dest    | dest    | yes
        motor_vehicle=agricultural              | no      | yes     | yes
        motor_vehicle=agricultural;forestry     | no      | yes     | yes
        motor_vehicle=agricultural; destination | dest    | yes     | yes
        motor_vehicle=private;delivery          | dest    | yes     | yes
        bicycle=use_sidepath                    | yes     | dest    | yes
        bicycle=dismount                        | yes     | push    | yes
        bicycle=dismount, foot=no               | yes     | no      | no
    ";
    assert_profiles(table, format_access);
}

#[test]
fn closed_class_is_opened_only_by_a_mode_specific_key() {
    let table = "
        # tags                                         | car  | bike         | foot
        highway=footway, access=yes                    | no   | push         | yes
        highway=footway, access=private                | no   | push private | private
        highway=footway, bicycle=yes                   | no   | yes          | yes
        highway=pedestrian, motor_vehicle=destination  | dest | push         | yes
        highway=pedestrian, vehicle=yes                | yes  | yes          | yes
        highway=track, access=yes                      | yes  | yes          | yes
        highway=track, motor_vehicle=forestry          | no   | yes          | yes
        highway=busway, bicycle=yes                    | no   | yes          | no
        highway=steps, motorcar=yes, bicycle=yes       | no   | push         | yes
        highway=motorway_link, access=yes, vehicle=yes | yes  | no           | no
        highway=motorway_link, bicycle=yes, foot=yes   | yes  | yes          | yes
        highway=trunk, motorroad=yes, bicycle=yes      | yes  | yes          | no
        highway=trunk, motorroad=yes, sidewalk=both    | yes  | push         | yes
        highway=cycleway, vehicle=no                   | no   | yes          | yes
        highway=cycleway, vehicle=no, access=private   | no   | private      | private
        bicycle_road=yes, vehicle=no                   | no   | yes          | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn unbuilt_impassable_and_mountain_ways_are_restricted() {
    let table = "
        # tags                                            | car | bike | foot
        highway=construction, access=yes                  | no  | no   | no
        highway=proposed, motor_vehicle=yes               | no  | no   | no
        construction=yes                                  | no  | no   | no
        construction=minor                                | yes | yes  | yes
        impassable=yes                                    | no  | no   | no
        status=impassable                                 | no  | no   | no
        smoothness=impassable                             | no  | push | yes
        highway=path, sac_scale=hiking                    | no  | yes  | yes
        highway=path, sac_scale=mountain_hiking           | no  | push | yes
        highway=path, sac_scale=demanding_mountain_hiking | no  | no   | yes
        highway=path, sac_scale=alpine_hiking             | no  | no   | dest
    ";
    assert_profiles(table, format_access);
}

#[test]
fn pushing_on_a_trunk_road_requires_a_sidewalk_or_an_explicit_tag() {
    let table = "
        # tags                                    | car    | bike     | foot
        highway=trunk, oneway=yes                 | yes/no | yes/no   | yes
        highway=trunk_link, bicycle=no            | yes    | no       | yes
        highway=trunk, bicycle=dismount           | yes    | push     | yes
        highway=trunk, oneway=yes, foot=yes       | yes/no | yes/push | yes
        highway=trunk, oneway=yes, sidewalk=right | yes/no | yes/push | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn roads_with_only_reserved_lanes_are_closed_to_cars() {
    let table = "
        # tags                                   | car    | bike | foot
        hov=designated                           | no     | yes  | yes
        hov=yes                                  | yes    | yes  | yes
        hov:lanes=designated|designated          | no     | yes  | yes
        hov:lanes=designated|yes, hov=designated | yes    | yes  | yes
        hov:lanes:backward=designated            | yes/no | yes  | yes
        motor_vehicle:lanes=no|no                | no     | yes  | yes
        motor_vehicle:lanes=yes|no               | yes    | yes  | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn conditional_closures_are_discouraged_and_conditional_permissions_are_ignored() {
    let table = "
        # tags                                         | car       | bike  | foot
        access:conditional=no @ (22:00-06:00)          | avoid     | avoid | avoid
        motor_vehicle:conditional=destination @ (Su)   | avoid     | yes   | yes
        motorcar:forward:conditional=no @ (Mo; Tu)     | avoid/yes | yes   | yes
        access:conditional=no @ winter, foot=yes       | avoid     | avoid | yes
        motorcar=no, motorcar:conditional=yes @ Su     | no        | yes   | yes
        motorcar=private, motorcar:conditional=no @ Su | private   | yes   | yes
        vehicle:conditional=no @ (weight>7.5)          | yes       | yes   | yes
        access:conditional=nonsense                    | yes       | yes   | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn ferry_and_shuttle_train_access_depends_on_mode_tags() {
    let table = "
        # tags                                     | car     | bike    | foot
        route=ferry                                | yes     | yes     | yes
        route=ferry, foot=yes                      | no      | yes     | yes
        route=ferry, foot=yes, motor_vehicle=yes   | yes     | yes     | yes
        route=ferry, ferry=footway                 | no      | yes     | yes
        route=ferry, ferry=tourist                 | no      | yes     | yes
        route=ferry, ferry=primary, foot=yes       | yes     | yes     | yes
        route=ferry, motorcar=no, bicycle=no       | no      | no      | yes
        route=ferry, bicycle=dismount              | yes     | yes     | yes
        route=ferry, access=private                | private | private | private
        route=shuttle_train                        | yes     | no      | no
        route=shuttle_train, bicycle=yes, foot=yes | yes     | yes     | yes
    ";
    assert_profiles(table, format_access);
}
