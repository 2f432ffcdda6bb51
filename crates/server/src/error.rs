//! API errors, and their conversion from library errors.

use axum::http::StatusCode;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
use wayline::{ChangeError, LonLat, PointError, QueryError};

use crate::error_cause::ErrorCause;

/// OSRM's error codes, and those for conditions that its protocol does not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr, VariantArray)]
pub enum ErrorCode {
    InvalidUrl,
    InvalidService,
    InvalidVersion,
    InvalidQuery,
    InvalidOptions,
    InvalidValue,
    InvalidMethod,
    InvalidContentType,
    InvalidHost,
    NoSegment,
    NoRoute,
    NoMatch,
    NoTrips,
    NotImplemented,
    TooBig,
    Busy,
    Timeout,
    InternalError,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
    /// The cause and the hint, where clients rely on the exact message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<ErrorCause>,
    /// Whether the cause is the reply limit, which depends on the cost class.
    #[serde(skip)]
    pub exceeds_reply_limit: bool,
}

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

impl ErrorCode {
    pub fn with_message(self, message: impl Into<String>) -> ApiError {
        ApiError {
            code: self,
            message: message.into(),
            detail: None,
            cause: None,
            exceeds_reply_limit: false,
        }
    }

    pub fn http_status(self) -> StatusCode {
        match self {
            Self::InvalidMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::InvalidHost => StatusCode::FORBIDDEN,
            Self::InvalidContentType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Busy | Self::Timeout => StatusCode::SERVICE_UNAVAILABLE,
            Self::InternalError => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        }
    }
}

impl ApiError {
    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn with_cause(self, cause: impl Into<Option<ErrorCause>>) -> Self {
        Self { cause: cause.into(), ..self }
    }

    /// Returns a `TooBig` error if `count` exceeds `limit`. `item_name` is the plural noun in the
    /// message.
    pub fn check_limit(item_name: &str, count: usize, limit: usize) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let message =
            format!("Number of {item_name} {count} is higher than current maximum ({limit})");
        Err(ErrorCode::TooBig
            .with_message(message)
            .with_detail("reduce the request, or split it into several"))
    }

    /// Returns the error for the request's coordinate at `index`.
    pub fn from_point_error(index: usize, position: LonLat, cause: PointError) -> Self {
        let error = match cause {
            PointError::Invalid => {
                ErrorCode::InvalidValue.with_message("Invalid coordinate value.")
            }
            _ => ErrorCode::NoSegment
                .with_message(format!("Could not find a matching segment for coordinate {index}")),
        };
        error
            .with_detail(format!("coordinate {index} ({position}) {cause}"))
            .with_cause(ErrorCause::from_point_error(index, cause))
    }

    /// Returns the error for a reply that exceeds `limit`, which includes its unit.
    pub fn reply_too_big(limit: String) -> Self {
        let error = ErrorCode::TooBig
            .with_message(format!("The reply is larger than current maximum ({limit})"));
        Self { exceeds_reply_limit: true, ..error }.with_detail(
"request fewer coordinates, limits, steps or annotations, or raise the server's --max-reply-mb",
)
    }

    fn no_route(cause: ErrorCause) -> Self {
        ErrorCode::NoRoute.with_message("No route found between points").with_cause(cause)
    }

    pub fn timeout() -> Self {
        ErrorCode::Timeout.with_message("The request timed out; reduce its size, or retry later")
    }

    pub fn busy() -> Self {
        ErrorCode::Busy.with_message("The server's queue or buffers are full; retry later")
    }
}

impl From<QueryError> for ApiError {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::Point { index, position, cause, .. } => {
                Self::from_point_error(index, position, cause)
            }
            QueryError::NoRoute { leg } => {
                Self::no_route(ErrorCause::NoRoute { leg }).with_detail(format!(
                    "no road that this trip may use leads from coordinate {leg} to coordinate {}; \
                     move one, or remove closures or exclusions",
                    leg + 1
                ))
            }
            QueryError::VehicleLimit { index, limit } => {
                Self::no_route(ErrorCause::from_vehicle_limit(index, limit)).with_detail(format!(
                    "coordinate {index} is unreachable: {limit}; \
                     move it, or set stop_at_limits=true"
                ))
            }
            QueryError::NoLoop => ErrorCode::NoRoute.with_message("No loop was found").with_detail(
                "the map is too small for that distance, or has too few roads there; \
                 change distance or heading, or move the coordinate",
            ),
            QueryError::ClosedAtTime { leg, way_id } => {
                Self::no_route(ErrorCause::ClosedAtTime { leg }).with_detail(format!(
                    "at this time, a timed restriction closes the route from coordinate {leg} \
                     to coordinate {}{}; choose another time, or move one",
                    leg + 1,
                    way_id.map(|id| format!(", at way {id}")).unwrap_or_default()
                ))
            }
            QueryError::Interrupted(_) => Self::timeout(),
            QueryError::TooManyPositions { limit } => {
                Self::reply_too_big(format!("{limit} positions"))
            }
            QueryError::Overflow => {
                ErrorCode::TooBig.with_message(error.to_string()).with_cause(ErrorCause::Overflow)
            }
            QueryError::Damaged(_) => ErrorCode::InternalError.with_message(error.to_string()),
            _ => ErrorCode::InvalidOptions.with_message(error.to_string()),
        }
    }
}

impl From<ChangeError> for ApiError {
    fn from(mut error: ChangeError) -> Self {
        if let ChangeError::UnknownStreet { name, .. } = &mut error {
            *name = truncate_input(name);
        }
        match error {
            ChangeError::Interrupted(_) => Self::timeout(),
            ChangeError::Damaged(_) => ErrorCode::InternalError.with_message(error.to_string()),
            _ => ErrorCode::InvalidValue.with_message(error.to_string()),
        }
    }
}

/// Truncates client-supplied `text` to 60 characters, for use in an error message.
pub fn truncate_input(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
