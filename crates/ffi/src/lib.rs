//! The C interface: open a map, send a JSON request, get a JSON reply, and free it.
//!
//! Requests and replies are those of the HTTP API, so this crate only handles pointers and panics.

#![expect(unsafe_code, reason = "C passes raw pointers")]

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, anyhow};
use wayline::Router;
use wayline_server::{Dispatcher, Settings};

const NULL_REPLY: &str =
    r#"{"code":"InvalidQuery","message":"The map or the request is NULL; pass both"}"#;
const PANIC_REPLY: &str =
    r#"{"code":"InternalError","message":"Internal error; see standard error for the cause"}"#;

/// An open map. Any number of threads may send requests to it at once.
pub struct WaylineMap(Dispatcher);

/// Reads the `.wayline` file at `path`, which is UTF-8, into memory.
///
/// Returns NULL on failure. If `error` is not NULL, it then receives a message for `wayline_free`, and
/// otherwise NULL.
///
/// # Safety
/// `path` is NULL or a NUL-terminated string, and `error` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayline_open(
    path: *const c_char,
    error: *mut *mut c_char,
) -> *mut WaylineMap {
    // SAFETY: the caller passes a valid string.
    let path = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) });
    let result = catch_unwind(|| open_map(path))
        .unwrap_or_else(|_| Err(anyhow!("internal error; see standard error for the cause")));
    if !error.is_null() {
        let message = result.as_ref().err().map(|cause| to_c_string(format!("{cause:#}").into()));
        // SAFETY: the caller passes a writable pointer.
        unsafe { error.write(message.unwrap_or_default()) };
    }
    result.map(|map| Box::into_raw(Box::new(map))).unwrap_or_default()
}

/// Answers `request`, which is UTF-8 JSON such as `{"service": "route", "coordinates": [[LON, LAT], ...]}`.
///
/// Returns UTF-8 JSON for `wayline_free`, and never NULL. Its `code` is `Ok`, or names an error.
///
/// # Safety
/// `map` is NULL or an open map, and `request` is NULL or a NUL-terminated string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayline_request(
    map: *const WaylineMap,
    request: *const c_char,
) -> *mut c_char {
    if map.is_null() || request.is_null() {
        return to_c_string(NULL_REPLY.into());
    }
    // SAFETY: the caller passes an open map and a valid string.
    let (map, request) = unsafe { (&*map, CStr::from_ptr(request)) };
    // A map is immutable, and its caches stay valid if a request is abandoned.
    let reply = catch_unwind(AssertUnwindSafe(|| map.0.handle_request(request.to_bytes())));
    to_c_string(reply.unwrap_or_else(|_| PANIC_REPLY.into()))
}

/// Frees a reply or an error message. NULL is ignored.
///
/// # Safety
/// `text` is NULL, or is from this library and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayline_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: `to_c_string` returned it.
        drop(unsafe { CString::from_raw(text) });
    }
}

/// Closes a map. NULL is ignored.
///
/// # Safety
/// `map` is NULL, or is an open map on which no request is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayline_close(map: *mut WaylineMap) {
    if !map.is_null() {
        // SAFETY: `wayline_open` returned it.
        let map = unsafe { Box::from_raw(map) };
        _ = catch_unwind(AssertUnwindSafe(|| drop(map)));
    }
}

/// Returns the library's version, such as `0.1.0`. Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn wayline_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

fn open_map(path: Option<&CStr>) -> anyhow::Result<WaylineMap> {
    let path =
        Path::new(path.context("the path is NULL")?.to_str().context("the path is not UTF-8")?);
    let router = Router::open(path)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let cache_bytes = Settings::get_default_cache_bytes(path.metadata()?.len());
    Dispatcher::new(name, router, cache_bytes).map(WaylineMap)
}

fn to_c_string(bytes: Vec<u8>) -> *mut c_char {
    // JSON escapes NUL, so only a message about a corrupt file can contain one.
    CString::new(bytes).unwrap_or_else(|_| c"the file is corrupt; build it again".into()).into_raw()
}
