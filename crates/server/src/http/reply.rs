//! Reply headers and compression. Replies are never chunked, because some clients cannot read
//! chunked transfer encoding.

use std::io::Write;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::header::*;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::budget::Budget;
use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::MAX_TOTAL_REPLY_BYTES;

/// A smaller reply fits in one packet, so it is sent at once and is not compressed.
const PACKET_BYTES: usize = 1_400;
/// Bytes compressed between two checks of the deadline and the cancel flag.
const COMPRESSION_CHUNK_BYTES: usize = 1 << 20;

/// Compresses replies if the client accepts gzip, and counts them against the buffer limit.
pub struct ResponseEncoder {
    accepts_gzip: bool,
    reply_permits: Arc<Semaphore>,
}

/// A reply body that holds its buffer permits until it is sent.
struct ReservedBody {
    bytes: Vec<u8>,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for ReservedBody {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ResponseEncoder {
    pub fn new(reply_permits: &Arc<Semaphore>, headers: &HeaderMap) -> Self {
        let codings = headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
        let is_gzip = |coding: &str| {
            let (name, quality) = coding.split_once(';').unwrap_or((coding, ""));
            name.trim() == "gzip" && quality.trim().trim_start_matches("q=").parse() != Ok(0.0)
        };
        Self {
            accepts_gzip: codings.unwrap_or_default().split(',').any(is_gzip),
            reply_permits: reply_permits.clone(),
        }
    }

    pub fn encode_json(&self, mut bytes: Vec<u8>, budget: &Budget) -> Result<Response> {
        if bytes.len() < PACKET_BYTES {
            return Ok(build_json_response(bytes));
        }
        if self.accepts_gzip {
            let mut encoder =
                GzEncoder::new(Vec::with_capacity(bytes.len() / 3), Compression::fast());
            for chunk in bytes.chunks(COMPRESSION_CHUNK_BYTES) {
                budget.check_interrupt()?;
                encoder.write_all(chunk).expect("writing to memory does not fail");
            }
            bytes = encoder.finish().expect("writing to memory does not fail");
        }
        // One reply reserves at most half of the permits, so that others can still be sent.
        let permit = self
            .reply_permits
            .clone()
            .try_acquire_many_owned(bytes.len().min(MAX_TOTAL_REPLY_BYTES / 2) as u32);
        let mut reply = build_json_response(Bytes::from_owner(ReservedBody {
            bytes,
            _permit: permit.map_err(|_| ApiError::busy())?,
        }));
        if self.accepts_gzip {
            reply.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
            reply.headers_mut().insert(VARY, HeaderValue::from_static("Accept-Encoding"));
        }
        Ok(reply)
    }
}

pub fn build_json_response(text: impl Into<Body>) -> Response {
    let mut reply = Response::new(text.into());
    reply.headers_mut().insert(
        CONTENT_TYPE,
        const { HeaderValue::from_static("application/json; charset=UTF-8") },
    );
    reply
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut reply = build_json_response(serde_json::json!(self).to_string());
        *reply.status_mut() = self.code.http_status();
        let header = match self.code {
            ErrorCode::Busy => Some((RETRY_AFTER, "1")),
            ErrorCode::InvalidMethod => Some((ALLOW, "GET, HEAD, POST, OPTIONS")),
            _ => None,
        };
        reply
            .headers_mut()
            .extend(header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        reply
    }
}
