//! Conversion of the keywords `profile` and `metric`, and their use on a built map.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use wayline::params::Named;
use wayline::{ChangeError, Metric, Profile, Router};

use crate::deserializer::ObjectDeserializer;
use crate::errors::{IntoPyErr, exceptions};
use crate::executor;
use crate::keywords::Keywords;

/// The name of a profile that is given as a mapping.
const MAPPING_NAME: &str = "custom";

/// A profile, a metric or both, to apply to a built map.
#[derive(Default, Serialize, Deserialize)]
pub struct ProfileRequest {
    #[serde(with = "profile_encoding")]
    profile: Option<Profile>,
    metric: Option<Named<Metric>>,
}

impl ProfileRequest {
    /// Takes `profile` and `metric` from `keywords`. Returns `None` if both are absent.
    pub fn take(keywords: &mut Keywords<'_>) -> PyResult<Option<Self>> {
        let profile = take_profile(keywords)?;
        let metric = keywords.take_with("metric", |value| {
            Named::deserialize(ObjectDeserializer(value.clone()))
                .map_err(|error| error.into_exception(value.py(), "metric"))
        })?;
        Ok((profile.is_some() || metric.is_some()).then_some(Self { profile, metric }))
    }

    /// Returns `router` with the profile and the metric, and warns about rules that match no road.
    pub fn apply(&self, py: Python<'_>, router: &Router) -> PyResult<Router> {
        let (profile, metric) = (self.profile.as_ref(), self.metric.map(|metric| metric.0));
        let router = executor::run_until_signal(py, |interrupt| {
            router.with_profile_until(profile, metric, interrupt).map_err(ApplyError)
        })?;
        issue_warnings(py, router.unmatched().rules.iter().map(|rule| &rule.message))?;
        Ok(router)
    }
}

/// Return the TOML file of a built-in profile, such as `"road-bike"`, to read or to adapt.
#[pyfunction]
pub fn get_profile_toml(name: &str) -> PyResult<String> {
    Profile::get_built_in_toml(name).map_err(IntoPyErr::into_py_err)
}

/// A failure to apply a profile, for which the library has no error type of its own.
struct ApplyError(ChangeError);

impl IntoPyErr for ApplyError {
    fn into_py_err(self) -> PyErr {
        exceptions::ProfileError::new_err(self.0.to_string())
    }
}

/// Takes `profile`: a built-in name, the path of a TOML file, or a mapping.
pub fn take_profile(keywords: &mut Keywords<'_>) -> PyResult<Option<Profile>> {
    keywords.take_with("profile", |value| {
        let profile = if let Ok(name_or_path) = value.extract::<PathBuf>() {
            Profile::find(name_or_path)
        } else if value.hasattr("items")? {
            let json = value.py().import("wayline._json")?.call_method1("to_json", (value,))?;
            Profile::from_json(MAPPING_NAME, &json.extract::<String>()?)
        } else {
            return Err(PyTypeError::new_err("expected a name, a TOML file path or a dict"));
        };
        profile.map_err(IntoPyErr::into_py_err)
    })
}

/// Issues a warning for each of `messages`.
pub fn issue_warnings<'a>(
    py: Python<'_>,
    messages: impl IntoIterator<Item = &'a String>,
) -> PyResult<()> {
    for message in messages {
        py.import("warnings")?.call_method1("warn", (message,))?;
    }
    Ok(())
}

/// Encodes a profile as its name and its JSON, which includes the contents of its area files.
mod profile_encoding {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
    use wayline::Profile;

    pub fn serialize<S: Serializer>(
        profile: &Option<Profile>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        profile.as_ref().map(|profile| (profile.name(), profile.to_json())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Profile>, D::Error> {
        let encoded = Option::<(String, String)>::deserialize(deserializer)?;
        encoded
            .map(|(name, json)| Profile::from_json(&name, &json).map_err(de::Error::custom))
            .transpose()
    }
}
