//! The legal speed limits of roads without a sign.

use crate::tags::NO_SPEED_LIMIT;

/// The length of a mile in kilometres.
pub const MILE_KM: f64 = 1.609_344;
/// The limit that "walking pace" means.
pub const WALKING_KMH: f64 = 7.0;

/// The countries in which the motorway limit for heavy goods vehicles applies everywhere, up to
/// [`MAX_MEDIUM_WEIGHT_KG`].
pub const MEDIUM_WEIGHT_COUNTRIES: &[&str] = &["BE", "DE", "GB"];
pub const MAX_MEDIUM_WEIGHT_KG: u32 = 7_500;

/// A kind of road that has its own limit, from the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zone {
    LivingStreet,
    Urban,
    Rural,
    /// A dual carriageway that is not a motorway.
    Expressway,
    Motorway,
}

/// The limits of one country or region.
pub struct SpeedLimits {
    /// The unit of the other fields, in km/h.
    unit_kmh: f64,
    /// Indexed by [`Zone`].
    general_limits: [f64; 5],
    /// The limits of heavy goods vehicles, for the zones from [`Zone::Rural`].
    hgv_limits: [f64; 3],
}

impl SpeedLimits {
    /// The most common limits, for a zone tag of a country that is not listed.
    pub const TYPICAL: Self = Self::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [80.0, 80.0, 90.0]);

    const fn new(unit_kmh: f64, general_limits: [f64; 5], hgv_limits: [f64; 3]) -> Self {
        Self { unit_kmh, general_limits, hgv_limits }
    }

    /// Returns the limits of the first of `codes` that is listed, in any letter case.
    pub fn find(codes: [&str; 2]) -> Option<&'static Self> {
        codes.into_iter().find_map(|code| {
            let is_listed =
                |list: &str| list.split(' ').any(|item| item.eq_ignore_ascii_case(code));
            Some(&LIMITS.iter().find(|(list, _)| is_listed(list))?.1)
        })
    }

    pub fn get_kmh(&self, zone: Zone) -> f64 {
        self.unit_kmh * self.general_limits[zone as usize]
    }

    /// Returns the limit of a heavy goods vehicle, which applies even where a sign allows more.
    pub fn get_hgv_kmh(&self, zone: Zone) -> f64 {
        self.unit_kmh * self.hgv_limits[(zone as usize).saturating_sub(Zone::Rural as usize)]
    }
}

/// ISO 3166 codes, and their limits.
#[rustfmt::skip]
const LIMITS: &[(&str, SpeedLimits)] = &[
    ("AL", SpeedLimits::new(1.0, [20.0, 40.0, 80.0, 90.0, 110.0], [60.0, 70.0, 80.0])),
    ("AR", SpeedLimits::new(1.0, [20.0, 40.0, 110.0, 120.0, 130.0], [80.0, 80.0, 80.0])),
    ("AT", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 100.0, 100.0, 130.0], [70.0, 70.0, 80.0])),
    ("AU", SpeedLimits::new(1.0, [10.0, 50.0, 100.0, 100.0, 100.0], [100.0, 100.0, 100.0])),
    ("BA", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 80.0, 100.0, 130.0], [70.0, 70.0, 70.0])),
    ("BE", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 120.0, 120.0], [60.0, 90.0, 90.0])),
    ("BE-BRU", SpeedLimits::new(1.0, [20.0, 30.0, 70.0, 120.0, 120.0], [60.0, 90.0, 90.0])),
    ("BE-VLG", SpeedLimits::new(1.0, [20.0, 50.0, 70.0, 120.0, 120.0], [60.0, 90.0, 90.0])),
    ("BG", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 120.0, 140.0], [70.0, 90.0, 100.0])),
    ("BR", SpeedLimits::new(1.0, [30.0, 60.0, 100.0, 110.0, 110.0], [90.0, 90.0, 90.0])),
    ("BY", SpeedLimits::new(1.0, [20.0, 60.0, 90.0, 90.0, 110.0], [70.0, 70.0, 90.0])),
    ("CH", SpeedLimits::new(1.0, [20.0, 50.0, 80.0, 100.0, 120.0], [80.0, 80.0, 80.0])),
    ("CZ", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [80.0, 80.0, 80.0])),
    ("DE", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 100.0, NO_SPEED_LIMIT, NO_SPEED_LIMIT], [60.0, 80.0, 80.0])),
    ("DK", SpeedLimits::new(1.0, [15.0, 50.0, 80.0, 80.0, 130.0], [80.0, 80.0, 80.0])),
    ("EE", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 110.0], [90.0, 90.0, 90.0])),
    ("ES EA IC", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 100.0, 120.0], [80.0, 90.0, 90.0])),
    ("FI AX", SpeedLimits::new(1.0, [20.0, 50.0, 80.0, 80.0, 120.0], [80.0, 80.0, 80.0])),
    ("FR GF GP MQ RE YT", SpeedLimits::new(1.0, [20.0, 50.0, 80.0, 110.0, 130.0], [80.0, 80.0, 90.0])),
    ("GE", SpeedLimits::new(1.0, [20.0, 60.0, 90.0, 90.0, 110.0], [70.0, 70.0, 80.0])),
    ("GR", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [80.0, 85.0, 85.0])),
    ("HR", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 90.0, 110.0, 130.0], [80.0, 80.0, 90.0])),
    ("HU", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [70.0, 70.0, 80.0])),
    ("IE", SpeedLimits::new(1.0, [30.0, 50.0, 80.0, 100.0, 120.0], [80.0, 90.0, 90.0])),
    ("IL", SpeedLimits::new(1.0, [30.0, 50.0, 80.0, 90.0, 110.0], [80.0, 80.0, 80.0])),
    ("IN", SpeedLimits::new(1.0, [20.0, 70.0, 70.0, 100.0, 120.0], [60.0, 80.0, 80.0])),
    ("IT", SpeedLimits::new(1.0, [30.0, 50.0, 90.0, 110.0, 130.0], [70.0, 70.0, 80.0])),
    ("JP", SpeedLimits::new(1.0, [20.0, 60.0, 60.0, 60.0, 100.0], [60.0, 60.0, 90.0])),
    ("KZ", SpeedLimits::new(1.0, [20.0, 60.0, 90.0, 110.0, 140.0], [70.0, 90.0, 90.0])),
    ("LI", SpeedLimits::new(1.0, [20.0, 50.0, 80.0, 80.0, 80.0], [80.0, 80.0, 80.0])),
    ("LT", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [80.0, 90.0, 90.0])),
    ("LU", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 90.0, 130.0], [75.0, 75.0, 90.0])),
    ("LV", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 110.0], [80.0, 90.0, 90.0])),
    ("MD", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 110.0], [70.0, 90.0, 90.0])),
    ("MK", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [70.0, 80.0, 80.0])),
    ("MT", SpeedLimits::new(1.0, [30.0, 50.0, 80.0, 80.0, 80.0], [60.0, 60.0, 60.0])),
    ("NL", SpeedLimits::new(1.0, [15.0, 50.0, 80.0, 100.0, 130.0], [80.0, 80.0, 80.0])),
    ("NO", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 80.0, 80.0, 110.0], [80.0, 80.0, 80.0])),
    ("NZ", SpeedLimits::new(1.0, [10.0, 50.0, 100.0, 100.0, 100.0], [90.0, 90.0, 90.0])),
    ("PH", SpeedLimits::new(1.0, [20.0, 40.0, 80.0, 80.0, 100.0], [50.0, 50.0, 80.0])),
    ("PL", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 120.0, 140.0], [70.0, 80.0, 80.0])),
    ("PT", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 100.0, 120.0], [80.0, 80.0, 90.0])),
    ("RO", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 100.0, 130.0], [70.0, 80.0, 90.0])),
    ("RS", SpeedLimits::new(1.0, [10.0, 50.0, 80.0, 100.0, 130.0], [70.0, 80.0, 90.0])),
    ("RU", SpeedLimits::new(1.0, [20.0, 60.0, 90.0, 90.0, 110.0], [70.0, 70.0, 90.0])),
    ("SE", SpeedLimits::new(1.0, [WALKING_KMH, 50.0, 70.0, 90.0, 110.0], [80.0, 90.0, 90.0])),
    ("SI", SpeedLimits::new(1.0, [10.0, 50.0, 90.0, 110.0, 130.0], [80.0, 80.0, 90.0])),
    ("SK", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 90.0, 130.0], [90.0, 90.0, 90.0])),
    ("TH", SpeedLimits::new(1.0, [20.0, 80.0, 90.0, 100.0, 120.0], [80.0, 90.0, 90.0])),
    ("TR", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 120.0], [80.0, 90.0, 90.0])),
    ("UA", SpeedLimits::new(1.0, [20.0, 50.0, 90.0, 110.0, 130.0], [80.0, 80.0, 90.0])),
    ("UZ", SpeedLimits::new(1.0, [20.0, 70.0, 100.0, 100.0, 110.0], [80.0, 80.0, 90.0])),
    ("ZA", SpeedLimits::new(1.0, [20.0, 60.0, 100.0, 100.0, 120.0], [80.0, 80.0, 80.0])),
    ("GB UK", SpeedLimits::new(MILE_KM, [20.0, 30.0, 60.0, 70.0, 70.0], [50.0, 60.0, 60.0])),
    ("GB-NIR GB-SCT", SpeedLimits::new(MILE_KM, [20.0, 30.0, 60.0, 70.0, 70.0], [40.0, 50.0, 60.0])),
    ("GB-WLS", SpeedLimits::new(MILE_KM, [20.0, 20.0, 60.0, 70.0, 70.0], [50.0, 60.0, 60.0])),
];
