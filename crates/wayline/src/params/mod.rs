//! Options as serializable data, under the names that the command line, HTTP and Python use.
//!
//! Each struct is a flat group of optional parameters, and converts to the library's options. A
//! group ignores unknown fields, so several groups can be read from one object. Ranges are checked
//! by the call that receives the options.
//!
//! ```
//! use wayline::Changes;
//! use wayline::params::ChangeParams;
//!
//! let mut params = ChangeParams::default();
//! params.height = Some(3.8);
//! assert_eq!(params.to_changes(), Changes::default().height_m(3.8));
//! ```

#[cfg(feature = "build")]
mod build;
mod changes;
mod named;
mod places;
mod query;
mod time;

#[cfg(feature = "build")]
pub use build::{BuildParams, EdgeParams, LineParams};
pub use changes::{Area, ChangeParams, SpeedEntry};
pub use named::{Named, NamedEnum, UnknownName};
pub use places::PlaceParams;
pub use query::{
    DepartureParams, DetailParams, IsochroneParams, LoopParams, MatchParams, OffRoadParams,
    SearchParams, SnapParams, TripParams, ViaParams,
};
pub use time::{DwellParams, TimeParams, WeeklySpeedTable};
