//! A request to the server: its URL, and after a line feed the body of a POST.

#![no_main]

// These are private to the server, and only a part of each is used here.
#[allow(dead_code, unused_imports)]
#[path = "../../../crates/server/src"]
mod server {
    pub mod error;
    pub mod limits;
    pub mod request;
}

use server::{error, limits, request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let url = String::from_utf8_lossy(parts.next().unwrap_or_default());
    if let Err(error) = parse_request(&url, parts.next()) {
        assert!(!error.message.is_empty());
    }
});

fn parse_request(url: &str, body: Option<&[u8]>) -> error::Result<()> {
    let uri = request::RequestUri::new(url);
    let request = uri.parse_request(&uri.parse_path()?, body)?;
    request.validate(&limits::Limits::default())?;
    assert_eq!(request.to_stops().len(), request.to_trace().len());
    Ok(())
}
