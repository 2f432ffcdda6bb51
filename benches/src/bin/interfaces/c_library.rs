//! A safe wrapper of the C library's functions.

#![expect(unsafe_code, reason = "the C interface takes raw pointers")]

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::ptr;

use anyhow::{Context, Result, ensure};
use wayline_ffi::{WaylineMap, wayline_close, wayline_free, wayline_open, wayline_request};

/// An open map.
pub struct CMap(*mut WaylineMap);

/// A reply, which the library owns until it is dropped.
pub struct CReply(*mut c_char);

impl CMap {
    pub fn open(path: &Path) -> Result<Self> {
        let c_path = CString::new(path.to_str().context("the map's path is not UTF-8")?)?;
        // SAFETY: the path is NUL-terminated, and the error pointer may be NULL.
        let map = unsafe { wayline_open(c_path.as_ptr(), ptr::null_mut()) };
        ensure!(!map.is_null(), "wayline_open cannot open {}", path.display());
        Ok(Self(map))
    }

    pub fn send_request(&self, request: &CStr) -> CReply {
        // SAFETY: the map is open, and the request is NUL-terminated.
        CReply(unsafe { wayline_request(self.0, request.as_ptr()) })
    }
}

impl Drop for CMap {
    fn drop(&mut self) {
        // SAFETY: the map is open, and no request borrows it.
        unsafe { wayline_close(self.0) };
    }
}

impl CReply {
    pub fn to_str(&self) -> Result<&str> {
        // SAFETY: a reply is never NULL, and is NUL-terminated.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_str()?)
    }
}

impl Drop for CReply {
    fn drop(&mut self) {
        // SAFETY: `wayline_request` returned it, and it is freed only here.
        unsafe { wayline_free(self.0) };
    }
}
