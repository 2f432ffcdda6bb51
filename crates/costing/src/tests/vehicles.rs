//! Limits, bans and speeds for vehicles of each size.

use super::{assert_rows, format_access, format_speed_kmh};
use crate::Profile;

/// [`assert_rows`] for a `table` with columns for a car, a van of 5 t, a truck of 40 t, and that truck
/// with hazardous materials.
#[track_caller]
fn assert_vehicles(table: &'static str, compute_cell: fn(&Profile, &'static str) -> String) {
    let profiles = [
        r#"{"base": "car"}"#,
        r#"{"base": "car", "vehicle": {"weight_t": 5, "height_m": 2.8, "length_m": 7}}"#,
        r#"{"base": "truck"}"#,
        r#"{"base": "truck", "vehicle": {"hazmat": true}}"#,
    ];
    let profiles = profiles.map(|json| Profile::from_json("test", json).unwrap());
    assert_rows(table, |tags| profiles.iter().map(|profile| compute_cell(profile, tags)).collect());
}

#[test]
fn size_limits_close_roads_to_larger_vehicles() {
    let table = "
        # tags                                | car | van    | truck  | hazmat
        maxheight=1.2                         | no  | no     | no     | no
        maxheight=2.8                         | yes | yes    | no     | no
        maxheight=4                           | yes | yes    | yes    | yes
        maxheight=default                     | yes | yes    | yes    | yes
        maxheight=5;3.9                       | yes | yes    | no     | no
        maxheight=5, maxheight:physical=12'   | yes | yes    | no     | no
        maxheight:hgv=2.5                     | yes | no     | no     | no
        maxwidth=2.2 m                        | yes | yes    | no     | no
        maxlength:hgv=40 ft                   | yes | yes    | no     | no
        maxweight=0.5                         | no  | no     | no     | no
        maxweight:backward=3500 kg            | yes | yes/no | yes/no | yes/no
        maxweight=3.5, maxweight:hgv=7.5      | yes | yes    | no     | no
        maxweightrating:hgv=7.5               | yes | yes    | no     | no
        maxgcweightrating=12                  | yes | yes    | no     | no
        maxaxleload=10                        | yes | yes    | no     | no
        maxaxleload=11.5                      | yes | yes    | yes    | yes
        maxaxleload:hgv=3                     | yes | no     | no     | no
    ";
    assert_vehicles(table, format_access);
}

#[test]
fn bans_apply_to_heavy_vehicles_and_hazardous_cargo() {
    let table = "
        # tags                                | car    | van      | truck    | hazmat
        hgv=no                                | yes    | no       | no       | no
        hgv:forward=delivery                  | yes    | dest/yes | dest/yes | dest/yes
        goods=no                              | yes    | no       | no       | no
        motorcar=no                           | no     | no       | no       | no
        motorcar=no, hgv=yes                  | no     | yes      | yes      | yes
        motor_vehicle=no, motorcar=yes        | yes    | no       | no       | no
        access=hgv                            | no     | yes      | yes      | yes
        hgv:lanes=no|no                       | yes    | no       | no       | no
        oneway:hgv=yes                        | yes    | yes/no   | yes/no   | yes/no
        oneway=yes, oneway:hgv=no             | yes/no | yes      | yes      | yes
        hazmat=no                             | yes    | yes      | yes      | no
        hazmat=destination                    | yes    | yes      | yes      | dest
        hazmat=designated, hazmat:water=no    | yes    | yes      | yes      | no
        hazmat:E=no                           | yes    | yes      | yes      | no
    ";
    assert_vehicles(table, format_access);
}

#[test]
fn conditions_are_evaluated_for_each_vehicle() {
    let table = "
        # tags                                                     | car   | van   | truck | hazmat
        hgv:conditional=no @ (weight>7.5)                          | yes   | yes   | no    | no
        motor_vehicle:conditional=destination @ (length>6)         | yes   | dest  | dest  | dest
        hgv=no, hgv:conditional=yes @ (weight<=7.5)                | yes   | yes   | no    | no
        hgv=no, hgv:conditional=yes @ delivery                     | yes   | dest  | dest  | dest
        hgv=no, hgv:conditional=yes @ (06:00-11:00)                | yes   | no    | no    | no
        hgv:conditional=no @ (22:00-06:00)                         | yes   | avoid | avoid | avoid
        hgv:conditional=no @ (weight>12 AND 22:00-06:00)           | yes   | yes   | avoid | avoid
        access:conditional=no @ hazmat                             | yes   | yes   | yes   | no
        maxweight=3.5, maxweight:conditional=none @ destination    | yes   | dest  | dest  | dest
        maxweight=3.5, maxweight:conditional=7.5 @ delivery        | yes   | dest  | no    | no
        maxweight=3.5, maxweight:destination=none                  | yes   | dest  | dest  | dest
        maxlength=6, maxlength:conditional=none @ disabled         | yes   | no    | no    | no
        maxweight:conditional=15 @ (Mo-Fr 07:00-19:00)             | yes   | yes   | avoid | avoid
        oneway:conditional=yes @ (weight>7.5)                      | yes   | yes   | yes/no | yes/no
        vehicle:conditional=no @ (2018 Mar 05-2018 Apr 20)         | yes   | yes   | yes   | yes
        vehicle:conditional=no @ (2018 Mar 05-2028 Apr 20)         | avoid | avoid | avoid | avoid
    ";
    assert_vehicles(table, format_access);
}

#[test]
fn heavy_vehicles_have_their_own_speed_limits() {
    let table = "
        # tags                                                          | car | van | truck | hazmat
        highway=primary, maxspeed=100, maxspeed:hgv=60                  | 80  | 60  | 60    | 60
        highway=primary, maxspeed=100, maxspeed:hazmat=40               | 80  | 80  | 80    | 40
        highway=primary, maxspeed=100, maxspeed:conditional=50 @ weight>12 | 80 | 80 | 50   | 50
        highway=primary, maxspeed=100, @country=DE                      | 80  | 80  | 60    | 60
        highway=primary, maxspeed=100, maxspeed:hgv=70, @country=DE     | 80  | 70  | 70    | 70
        highway=motorway, oneway=no, maxspeed=130, @country=DE          | 104 | 80  | 80    | 80
        highway=secondary                                               | 55  | 55  | 45    | 45
    ";
    assert_vehicles(table, format_speed_kmh);
}

#[test]
fn implied_limits_and_uncommon_exemptions_are_recognised() {
    let table = "
        # tags                                                      | car | van  | truck | hazmat
        maxheight=below_default                                     | yes | yes  | no    | no
        maxweightrating:goods=3.5                                   | yes | no   | no    | no
        maxweight:hgv=7.5, maxweight:conditional=none @ destination | yes | yes  | dest  | dest
        hgv=no, hgv:conditional=none @ destination                  | yes | dest | dest  | dest
        access:hgv:conditional=no @ (weight>7.5)                    | yes | yes  | no    | no
        route=ferry, motorcar=yes, foot=yes                         | yes | yes  | yes   | yes
    ";
    assert_vehicles(table, format_access);
}

#[test]
fn truck_limit_depends_on_the_carriageway_and_the_weight() {
    let table = "
        # tags                                                  | car | van | truck | hazmat
        highway=trunk, oneway=yes, maxspeed=110, @country=FR    | 88/no | 80/no | 80/no | 80/no
        highway=primary, oneway=yes, maxspeed=120, @country=BE  | 96/no | 90/no | 90/no | 90/no
        highway=primary, maxspeed=100, @country=AT              | 80  | 70  | 70    | 70
    ";
    assert_vehicles(table, format_speed_kmh);
}
