//! Request parsing. One option table drives the URL parser, the JSON parser and the OpenAPI
//! document.

mod apply;
mod body;
mod option_table;
pub mod options;
mod parsed;
mod raw_value;
mod service;
mod url;
mod validate;
mod value_type;

pub use option_table::list_options;
pub use parsed::{Annotation, Geometries, Overview, ProfileOverrides, Request};
pub use service::Service;
pub use url::RequestUri;
