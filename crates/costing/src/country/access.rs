//! The default access of the road classes whose meaning differs between countries.

use wayline_graph::Access::{self, Closed, Open};
use wayline_graph::Mode::{self, Bike, Car, Foot};
use wayline_graph::RoadClass::{self, *};

/// Modes, classes, their access, and the countries in which that differs from the profile's default.
#[rustfmt::skip]
const EXCEPTIONS: &[(&[Mode], &[RoadClass], Access, &str)] = &[
    (&[Bike, Foot], &[Trunk, TrunkLink], Closed, "AT BE CH DK FR HU SK"),
    (&[Car], &[Track], Closed, "DK NO"),
    (&[Bike], &[Path], Closed, "AT"),
    (&[Bike], &[Pedestrian], Open, "BE BY CN ES FI FR IS IT NO PH SE TH US"),
    (&[Bike], &[Footway], Open, "AU BY IS NO"),
    (&[Bike], &[Bridleway], Open, "BR GB GR IE OM PH PL RO TH US"),
    (&[Foot], &[Cycleway], Closed, "AT DE RO RU"),
    (&[Foot], &[Bridleway], Closed, "AT DE"),
];

/// Returns the access of `mode` to `class` in `country`, if that has its own default.
pub fn find_default_access(country: &str, mode: Mode, class: RoadClass) -> Option<Access> {
    EXCEPTIONS.iter().find_map(|&(modes, classes, access, countries)| {
        let applies = modes.contains(&mode)
            && classes.contains(&class)
            && countries.split(' ').any(|code| code == country);
        applies.then_some(access)
    })
}
