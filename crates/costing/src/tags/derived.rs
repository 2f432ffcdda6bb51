//! The tags that a build derives from the position and the relations of a way.
//!
//! They are stored with its other tags, so they need no section of their own, and a profile is still
//! evaluated once for each distinct set. No key of the input starts with `@`.

/// The ISO 3166-1 code of the country, such as `BE`.
pub const COUNTRY: &str = "@country";
/// The ISO 3166-2 code of the subdivision, such as `BE-VLG`, in the countries that have such data.
pub const REGION: &str = "@region";
/// The networks of the signed cycle routes along the way, as a list such as `ncn;lcn`.
pub const BIKE_NETWORK: &str = "@bike_network";
/// `yes` if traffic keeps to the other side than on most roads of the map.
pub const OPPOSITE_DRIVING_SIDE: &str = "@opposite_driving_side";
