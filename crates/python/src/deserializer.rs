//! Deserializes Python objects. The target type drives the conversion, so NumPy scalars, paths and
//! any iterable work, and a single value is accepted for a list.

use std::fmt;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde::de::value::SeqDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use crate::errors::exceptions::RequestError;

/// A failed conversion, or a value that the target type rejects.
#[derive(Debug)]
pub enum Error {
    Python(PyErr),
    InvalidValue(String),
}

impl Error {
    /// Converts to an exception that names the keyword argument.
    pub fn into_exception(self, py: Python<'_>, name: &str) -> PyErr {
        match self {
            Self::Python(error) if error.is_instance_of::<PyTypeError>(py) => {
                PyTypeError::new_err(format!("argument '{name}': {}", error.value(py)))
            }
            Self::Python(error) => error,
            Self::InvalidValue(cause) => {
                RequestError::new_err(format!("argument '{name}': {cause}"))
            }
        }
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Python(error) => error.fmt(f),
            Self::InvalidValue(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::InvalidValue(cause.to_string())
    }
}

/// A serde deserializer for one Python object.
pub struct ObjectDeserializer<'py>(pub Bound<'py, PyAny>);

impl IntoDeserializer<'_, Error> for ObjectDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for ObjectDeserializer<'_> {
    type Error = Error;

    /// Reads an integer. Every other type that a parameter has is handled by its own method.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i64(self.0.extract()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.0.extract()?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.0.extract()?)
    }

    /// Reads a string or a path, or formats a number, as in `forward_value=1`.
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = if self.0.is_instance_of::<PyString>() || self.0.hasattr("__float__")? {
            self.0.str()?.into_any()
        } else {
            self.0.py().import("os")?.call_method1("fspath", (self.0,))?
        };
        visitor.visit_string(text.extract()?)
    }

    /// Keywords that are `None` have already been dropped.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items = match self.0.try_iter() {
            Ok(items) if !self.0.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
            _ => vec![self.0],
        };
        visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Self)))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct map struct enum identifier ignored_any
    }
}
