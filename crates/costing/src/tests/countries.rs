//! The defaults that depend on a way's country, and tags that make a way impractical.

use super::{assert_profiles, format_access, format_speed_kmh};

#[test]
fn default_access_depends_on_the_country() {
    let table = "
        # tags                                        | car  | bike | foot
        highway=trunk, @country=GB                    | yes  | yes  | yes
        highway=trunk, @country=FR                    | yes  | no   | no
        highway=trunk, @country=FR, bicycle=yes       | yes  | yes  | no
        highway=trunk, @country=FR, sidewalk=right    | yes  | push | yes
        highway=track, @country=DE                    | dest | yes  | yes
        highway=track, @country=DK                    | no   | yes  | yes
        highway=path, @country=AT                     | no   | push | yes
        highway=cycleway, @country=NL                 | no   | yes  | yes
        highway=cycleway, @country=DE                 | no   | yes  | no
        highway=cycleway, @country=DE, foot=yes       | no   | yes  | yes
        highway=cycleway, @country=DE, segregated=no  | no   | yes  | yes
        highway=cycleway, @country=DE, bicycle=dismount | no | push | yes
        highway=trunk, @country=FR, cycleway=lane     | yes  | yes  | no
        highway=track, @country=DK, access=permissive | yes  | yes  | yes
        highway=pedestrian, @country=IT               | no   | yes  | yes
        highway=bridleway, @country=GB                | no   | yes  | yes
    ";
    assert_profiles(table, format_access);
}

#[test]
fn default_limit_caps_a_speed_and_raises_none() {
    let table = "
        # tags                                        | car | bike | foot
        highway=trunk, @country=MT                    | 80  | 16   | 5
        highway=trunk, @country=MT, maxspeed=120      | 96  | 16   | 5
        highway=trunk, @country=DE                    | 85  | 16   | 5
        highway=primary, @country=DE, lit=yes         | 50  | 16   | 5
        highway=primary, @country=BE, @region=BE-BRU, lit=yes | 30 | 16 | 5
        highway=primary, @country=US, lit=yes         | 65  | 16   | 5
        highway=living_street, @country=DE            | 7   | 14   | 5
    ";
    assert_profiles(table, format_speed_kmh);
}

#[test]
fn impractical_ways_and_those_for_other_traffic_are_closed() {
    let table = "
        # tags                                            | car | bike         | foot
        ice_road=yes                                      | no  | no           | no
        winter_road=yes                                   | no  | no           | no
        ford=yes, depth=0.2                               | yes | yes          | yes
        ford=yes, depth=60 cm                             | no  | no           | no
        highway=path, mtb:scale=2+                        | no  | yes          | yes
        highway=path, mtb:scale=3                         | no  | push dest    | yes
        access=share_taxi                                 | no  | push         | yes
        access=foot;bicycle                               | no  | yes          | yes
        access=motorcar                                   | yes | push         | yes
        highway=footway, bicycle=dismount, access=private | no  | push private | private
        highway=footway, bicycle=dismount, foot=no        | no  | no           | no
    ";
    assert_profiles(table, format_access);
}
