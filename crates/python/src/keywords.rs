//! The keyword arguments of a call. Each parser removes the keywords that it recognises.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
};

use crate::deserializer::{Error, ObjectDeserializer};
use crate::errors::exceptions::RequestError;

/// The keywords that no parser has taken yet. Those whose value is `None` are dropped.
pub struct Keywords<'py>(Vec<(String, Bound<'py, PyAny>)>);

impl<'py> Keywords<'py> {
    pub fn new(kwargs: Option<&Bound<'py, PyDict>>) -> Self {
        Self(
            kwargs
                .into_iter()
                .flatten()
                .filter(|(_, value)| !value.is_none())
                .map(|(name, value)| (name.to_string(), value))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes and returns the value of `name`, unless it is absent or `None`.
    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.take_with(name, |value| value.extract().map_err(Into::into))
    }

    /// Like [`Self::take`], with a custom conversion. A `TypeError` gets the argument's name as a
    /// prefix.
    pub fn take_with<T>(
        &mut self,
        name: &str,
        convert: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.remove(name) else { return Ok(None) };
        convert(&value)
            .map(Some)
            .map_err(|error| Error::from(error).into_exception(value.py(), name))
    }

    /// Takes the keywords that are fields of the parameter group `T`.
    pub fn take_params<T: DeserializeOwned + Default>(&mut self) -> PyResult<T> {
        if self.is_empty() {
            return Ok(T::default());
        }
        let py = self.0[0].1.py();
        let mut reader = GroupReader { keywords: self, fields: &[], name: "", value: None };
        T::deserialize(&mut reader).map_err(|error| error.into_exception(py, reader.name))
    }

    /// Takes `name` as a list. Its value is either one item or an iterable of items.
    pub fn take_list<T>(
        &mut self,
        name: &str,
        convert: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let extract_list = |value: &Bound<'py, PyAny>| match convert(value) {
            Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
                value.try_iter().map_err(|_| error)?.map(|item| convert(&item?)).collect()
            }
            single_item => Ok(vec![single_item?]),
        };
        Ok(self.take_with(name, extract_list)?.unwrap_or_default())
    }

    /// Takes `name`, and returns the item of `choices` whose name is its value.
    pub fn take_choice<T: Copy>(
        &mut self,
        name: &str,
        choices: &[T],
        get_name: fn(T) -> &'static str,
    ) -> PyResult<Option<T>> {
        self.take_with(name, |value| parse_choice(name, &value.str()?.to_cow()?, choices, get_name))
    }

    fn remove(&mut self, name: &str) -> Option<Bound<'py, PyAny>> {
        let index = self.0.iter().position(|(keyword, _)| keyword == name)?;
        Some(self.0.swap_remove(index).1)
    }

    /// Fails with a `TypeError` if any keyword has not been taken.
    pub fn reject_remaining(self) -> PyResult<()> {
        let reject = |(name, _): &_| {
            Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
        };
        self.0.first().map_or(Ok(()), reject)
    }
}

/// Presents the keywords that a struct has fields for as a map, and leaves the others.
struct GroupReader<'a, 'py> {
    keywords: &'a mut Keywords<'py>,
    /// The fields that have not been looked up yet.
    fields: &'static [&'static str],
    /// The current field, and its value until that is read.
    name: &'static str,
    value: Option<Bound<'py, PyAny>>,
}

impl<'de> Deserializer<'de> for &mut GroupReader<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("a parameter group must be a struct with no flattened fields"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.fields = fields;
        visitor.visit_map(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de> MapAccess<'de> for GroupReader<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        while let Some(&name) = self.fields.split_off_first() {
            (self.name, self.value) = (name, self.keywords.remove(name));
            if self.value.is_some() {
                return seed.deserialize(name.into_deserializer()).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(ObjectDeserializer(self.value.take().expect("a value follows its key")))
    }
}

/// Returns the item of `choices` whose name is `value`, ignoring case. An error names `argument`.
pub fn parse_choice<T: Copy>(
    argument: &str,
    value: &str,
    choices: &[T],
    get_name: fn(T) -> &'static str,
) -> PyResult<T> {
    choices
        .iter()
        .copied()
        .find(|&item| get_name(item).eq_ignore_ascii_case(value.trim()))
        .ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().copied().map(get_name)).join(", ");
            RequestError::new_err(format!("{argument} is {value:?}; choose from {names}"))
        })
}
