//! The operations that derive one router from another. A pickle stores them, to repeat them.

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use wayline::params::ChangeParams;
use wayline::{BuildOptions, Router};

use crate::errors::exceptions;
use crate::profile::ProfileRequest;
use crate::{changes, executor};

/// The encoded steps that were applied to a router since it was opened, in order.
pub type History = Vec<Vec<u8>>;

/// One operation. It depends on no file.
#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a step is stored only in its encoded form")]
pub enum Step {
    Changes(ChangeParams),
    Profile(ProfileRequest),
    Contract,
}

impl Step {
    /// Returns the router that this step derives from `router`.
    pub fn apply(&self, py: Python<'_>, router: &Router) -> PyResult<Router> {
        match self {
            Self::Changes(params) => changes::apply_params(py, router, params),
            Self::Profile(request) => request.apply(py, router),
            Self::Contract => executor::run_interruptible(py, |cancel_flag| {
                router.contract(&BuildOptions::default().cancel(cancel_flag))
            }),
        }
    }

    /// Encodes this step for a pickle. Unlike JSON, bincode restores every float exactly.
    pub fn encode(&self) -> Vec<u8> {
        bincode::serde::encode_to_vec(self, bincode::config::standard())
            .expect("all fields are encodable")
    }

    /// Decodes the result of [`Self::encode`].
    pub fn decode(bytes: &[u8]) -> PyResult<Self> {
        let decoded = bincode::serde::decode_from_slice(bytes, bincode::config::standard());
        decoded.map(|(step, _)| step).map_err(|cause| {
            exceptions::OpenError::new_err(format!(
                "cannot read the changes of a pickled router: {cause}; unpickle it with the version of wayline that pickled it"
            ))
        })
    }
}
