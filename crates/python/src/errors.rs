//! Conversion of the library's errors to the exceptions of `wayline.errors`.

use pyo3::prelude::*;
use wayline::grid::{GridError, PathError, ReadError};
use wayline::matching::{MatchError, TraceError};
use wayline::trip::TripError;
use wayline::{
    AreaError, BuildError, ChangeError, EdgeError, OpenError, ProfileError, QueryError, Role,
    TableError,
};

pub mod exceptions {
    macro_rules! import_exceptions {
        ($($name:ident)*) => {
            $(pyo3::import_exception!(wayline.errors, $name);)*

            /// Imports every exception class eagerly, instead of at its first use.
            pub fn import_all(py: pyo3::Python<'_>) {
                $(py.get_type::<$name>();)*
            }
        };
    }
    import_exceptions!(BuildError ChangeError GridError MatchError NoRouteError UnreachableStopError OpenError PointError ProfileError RequestError UnknownNodeError);
}

/// Conversion to a Python exception. The orphan rule forbids implementing `From` for these types.
pub trait IntoPyErr {
    fn into_py_err(self) -> PyErr;
}

/// Implements [`IntoPyErr`] for errors whose exception has only a message.
macro_rules! impl_into_py_err {
    ($($exception:ident: $($error:ty),*;)*) => {$($(
        impl IntoPyErr for $error {
            fn into_py_err(self) -> PyErr {
                exceptions::$exception::new_err(self.to_string())
            }
        }
    )*)*};
}

impl_into_py_err! {
    BuildError: BuildError, EdgeError;
    ChangeError: ChangeError, AreaError, TableError;
    GridError: GridError, ReadError;
    MatchError: TraceError;
    OpenError: OpenError;
    ProfileError: ProfileError;
}

impl IntoPyErr for QueryError {
    fn into_py_err(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::Point { role, index, .. } => {
                let role = match role {
                    Role::Source => "source",
                    Role::Target => "target",
                    _ => "point",
                };
                exceptions::PointError::new_err((message, index, role))
            }
            Self::NoRoute { leg } | Self::ClosedAtTime { leg, .. } => {
                exceptions::NoRouteError::new_err((message, leg))
            }
            Self::NoLoop => exceptions::NoRouteError::new_err((message, 0)),
            Self::VehicleLimit { index, .. } => {
                exceptions::NoRouteError::new_err((message, index.saturating_sub(1)))
            }
            Self::UnknownNode(node) => {
                exceptions::UnknownNodeError::new_err((message, node.name, node.near))
            }
            Self::Damaged(_) => exceptions::OpenError::new_err(message),
            _ => exceptions::RequestError::new_err(message),
        }
    }
}

impl IntoPyErr for MatchError {
    fn into_py_err(self) -> PyErr {
        match self {
            Self::Query(cause) => cause.into_py_err(),
            _ => exceptions::MatchError::new_err(self.to_string()),
        }
    }
}

impl IntoPyErr for TripError {
    fn into_py_err(self) -> PyErr {
        match self {
            Self::Unreachable { stop, .. }
            | Self::Query(QueryError::VehicleLimit { index: stop, .. }) => {
                exceptions::UnreachableStopError::new_err((self.to_string(), stop))
            }
            Self::Query(cause) => cause.into_py_err(),
        }
    }
}

impl IntoPyErr for PathError {
    fn into_py_err(self) -> PyErr {
        let message = self.to_string();
        match self {
            Self::End { end, .. } => {
                exceptions::PointError::new_err((message, end as usize, "point"))
            }
            Self::NoRoute { .. } => exceptions::NoRouteError::new_err((message, 0)),
            _ => exceptions::RequestError::new_err(message),
        }
    }
}
