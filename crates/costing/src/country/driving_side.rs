//! The side of the road that traffic keeps to.

use wayline_graph::DrivingSide;

const LEFT_HAND_COUNTRIES: &str = "\
    AC AG AI AU BB BD BM BN BS BT BW CC CK CX CY DM FJ FK GB GD GG GS GY HK ID IE IM IN JE JM JP KE KI \
    KN KY LC LK LS MO MS MT MU MV MW MY MZ NA NF NP NR NU NZ PG PK PN SB SC SG SH SR SZ TA TC TH TK TL \
    TO TT TV TZ UG VC VG VI WS ZA ZM ZW";

/// Returns the driving side of `country`.
pub fn get_driving_side(country: &str) -> DrivingSide {
    let is_left = LEFT_HAND_COUNTRIES.split(' ').any(|code| code == country);
    if is_left { DrivingSide::Left } else { DrivingSide::Right }
}
