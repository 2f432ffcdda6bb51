//! Opening map files, and rejecting invalid ones.

use std::fs;
use std::io::ErrorKind;

use wayline::{FormatError, OpenError, OpenOptions, Router};
use wayline_tests::HELSINKI;

use crate::MapFixture;

/// Every format version starts with a magic number of this many bytes, then the version number.
const MAGIC_LENGTH: usize = 8;

/// Writes `bytes` to the map file, and returns the open error, which must not depend on `copy`.
#[track_caller]
fn get_format_error(fixture: &MapFixture, bytes: &[u8]) -> FormatError {
    fs::write(&fixture.map_path, bytes).unwrap();
    let [copied_error, mapped_error] = [true, false].map(|is_copied| {
        match Router::open_with(&fixture.map_path, &OpenOptions::default().copy(is_copied)) {
            Err(OpenError::Format { path, cause }) if path == fixture.map_path => cause,
            result => panic!("{result:?}"),
        }
    });
    assert_eq!(copied_error, mapped_error);
    copied_error
}

#[test]
fn truncated_or_extended_file_is_rejected() {
    let fixture = MapFixture::new();
    let bytes = fs::read(&fixture.map_path).unwrap();
    let extended = [bytes.as_slice(), &[0]].concat();
    for length in (MAGIC_LENGTH..bytes.len()).chain([extended.len()]) {
        let cause = get_format_error(&fixture, &extended[..length]);
        assert!(matches!(cause, FormatError::WrongLength { .. }), "{length} bytes: {cause:?}");
    }
}

#[test]
fn flipped_bit_in_any_byte_is_detected() {
    let fixture = MapFixture::new();
    let bytes = fs::read(&fixture.map_path).unwrap();
    for offset in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[offset] ^= 1 << (offset % 8);
        match get_format_error(&fixture, &damaged) {
            FormatError::BadChecksum(_) => {}
            // The magic number, version and length in the header each have a more specific error.
            cause => assert!(offset < 64, "byte {offset}: {cause:?}"),
        }
    }
}

#[test]
fn newer_format_version_is_rejected_and_reported() {
    let fixture = MapFixture::new();
    let version = Router::open(&fixture.map_path).unwrap().info().format_version + 1;
    let mut bytes = fs::read(&fixture.map_path).unwrap();
    bytes[MAGIC_LENGTH..][..4].copy_from_slice(&version.to_le_bytes());
    assert_eq!(get_format_error(&fixture, &bytes), FormatError::TooNew { found: version });
}

#[test]
fn file_of_another_format_is_rejected() {
    let fixture = MapFixture::new();
    assert!(wayline::is_map(&fixture.map_path));
    for bytes in [&b""[..], b"WAY", b"<html>", &fs::read(HELSINKI).unwrap()] {
        assert_eq!(get_format_error(&fixture, bytes), FormatError::NotAMap);
        assert!(!wayline::is_map(&fixture.map_path));
    }
}

#[test]
fn open_router_survives_in_place_overwrite() {
    for options in [OpenOptions::default(), OpenOptions::default().verify(false)] {
        let fixture = MapFixture::new();
        let router = Router::open_with(&fixture.map_path, &options).unwrap();
        let expected = router.route((10.0, 0.0), (10.001, 0.0)).unwrap();
        for contents in [vec![0xfe; 1 << 16], Vec::new()] {
            fs::write(&fixture.map_path, contents).unwrap();
            assert_eq!(router.route((10.0, 0.0), (10.001, 0.0)).unwrap(), expected);
        }
    }
}

#[test]
fn missing_file_error_includes_the_path() {
    let error = Router::open("absent.wayline").unwrap_err();
    assert!(matches!(&error, OpenError::Io { cause, .. } if cause.kind() == ErrorKind::NotFound));
    assert!(error.to_string().contains("absent.wayline"));
}

#[test]
fn unverified_open_gives_the_same_routes_and_detects_truncation() {
    let (fixture, unverified) = (MapFixture::new(), OpenOptions::default().verify(false));
    let query_route = |router: Router| router.route((10.0, 0.0), (10.001, 0.0)).unwrap();
    let expected =
        query_route(Router::build([&fixture.extract_path], &Default::default()).unwrap());
    assert_eq!(query_route(Router::open_with(&fixture.map_path, &unverified).unwrap()), expected);

    let bytes = fs::read(&fixture.map_path).unwrap();
    fs::write(&fixture.map_path, &bytes[..bytes.len() - 64]).unwrap();
    assert!(matches!(
        Router::open_with(&fixture.map_path, &unverified),
        Err(OpenError::Format { .. })
    ));
}
