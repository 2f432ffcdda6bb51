//! One-way tags and their exceptions.

use super::{assert_profiles, format_access};

#[test]
fn oneway_values_are_parsed() {
    let table = "
        # tags                                 | car       | bike       | foot
        oneway=yes                             | yes/no    | yes/push   | yes
        oneway=true                            | yes/no    | yes/push   | yes
        oneway=1                               | yes/no    | yes/push   | yes
        oneway=-1                              | no/yes    | push/yes   | yes
        oneway=reverse                         | no/yes    | push/yes   | yes
        oneway=no                              | yes       | yes        | yes
        oneway=alternating                     | yes       | yes        | yes
        oneway=reversible                      | no        | push       | yes
        oneway=sometimes                       | yes       | yes        | yes
        oneway=yes, foot=no                    | yes/no    | yes/no     | no
        oneway:motor_vehicle=yes               | yes/no    | yes        | yes
        oneway=yes, oneway:motorcar=no         | yes       | yes/push   | yes
        oneway=yes, oneway:bus=no              | yes/no    | yes/push   | yes
        oneway:conditional=yes @ (07:00-09:00) | yes/avoid | yes/avoid  | yes
        oneway=yes, oneway:conditional=no @ Su | yes/no    | yes/push   | yes
        oneway=yes, oneway:conditional=-1 @ Su | avoid/no  | avoid/push | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn motorways_and_roundabouts_imply_oneway() {
    let table = "
        # tags                         | car    | bike     | foot
        highway=motorway               | yes/no | no       | no
        highway=motorway, oneway=-1    | no/yes | no       | no
        highway=motorway_link          | yes    | no       | no
        junction=roundabout            | yes/no | yes/push | yes
        junction=circular              | yes/no | yes/push | yes
        junction=roundabout, oneway=no | yes    | yes      | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn contraflow_tags_open_the_opposite_direction_to_bikes() {
    let table = "
        # tags                                                      | car    | bike     | foot
        oneway=yes, oneway:bicycle=no                               | yes/no | yes      | yes
        oneway=-1, oneway:bicycle=no                                | no/yes | yes      | yes
        oneway=yes, bicycle:oneway=no                               | yes/no | yes      | yes
        oneway=yes, bicycle:backward=yes                            | yes/no | yes      | yes
        oneway=yes, cycleway=opposite                               | yes/no | yes      | yes
        oneway=yes, oneway:bicycle=opposite                         | yes/no | yes      | yes
        oneway=-1, cycleway=opposite_lane                           | no/yes | yes      | yes
        oneway=yes, cycleway:left=opposite_track                    | yes/no | yes      | yes
        oneway=yes, cycleway:right=opposite_share_busway            | yes/no | yes      | yes
        oneway=yes, cycleway:left=lane, cycleway:left:oneway=-1     | yes/no | yes      | yes
        oneway=yes, cycleway:right=track, cycleway:right:oneway=no  | yes/no | yes      | yes
        oneway=yes, cycleway:left=separate, cycleway:left:oneway=no | yes/no | yes/push | yes
        oneway=yes, cycleway:left=lane                              | yes/no | yes/push | yes
        oneway=yes, cycleway=opposite, oneway:bicycle=yes           | yes/no | yes/push | yes
        oneway=yes, oneway:bicycle=-1                               | yes/no | push/yes | yes
        oneway:bicycle=yes                                          | yes    | yes/push | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn oneway_applies_to_pedestrians_only_by_class_or_explicit_tag() {
    let table = "
        # tags                            | car    | bike     | foot
        highway=footway, oneway=yes       | no     | push     | yes
        highway=cycleway, oneway=yes      | no     | yes/push | yes
        highway=footway, oneway:foot=yes  | no     | push/no  | yes/no
        highway=footway, oneway:foot=-1   | no     | no/push  | no/yes
        highway=footway, foot:backward=no | no     | push/no  | yes/no
        highway=steps, oneway=yes         | no     | push/no  | yes/no
        highway=steps, conveying=forward  | no     | no       | yes/no
        highway=steps, conveying=backward | no     | no       | no/yes
        highway=steps, conveying=yes      | no     | no       | yes
        route=ferry, oneway=yes           | yes/no | yes/no   | yes/no
    ";
    assert_profiles(table, format_access);
}
