//! Parsing `/service/v1/profile/coordinates?option=value&...`.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::options::COORDINATES;
use super::parsed::Request;
use super::raw_value::RawValue;
use super::service::Service;
use crate::error::{ErrorCode, Result, truncate_input};

/// A request's path and query.
///
/// Clients may percent-encode any character, including separators, and may leave a polyline's `?`
/// unencoded. So the URI is split only at `&` before decoding, and is parsed after decoding.
pub struct RequestUri<'a> {
    /// The decoded text before the first `&`: the path and the first option.
    head: Cow<'a, str>,
    /// The remaining options, still percent-encoded.
    tail: &'a str,
}

/// The components of a [`RequestUri`]'s path, and its first option.
pub struct ParsedPath<'a> {
    pub service: Service,
    pub profile: &'a str,
    coordinates: &'a str,
    first_option: &'a str,
}

impl<'a> RequestUri<'a> {
    pub fn new(raw: &'a str) -> Self {
        let (head, tail) = raw.split_once('&').unwrap_or((raw, ""));
        let head = match head.split_once('?').filter(|(_, query)| query.contains('+')) {
            Some((path, query)) => {
                format!("{}?{}", decode_percent(path), decode_option(query)).into()
            }
            None => decode_percent(head),
        };
        Self { head, tail }
    }

    pub fn parse_path(&self) -> Result<ParsedPath<'_>> {
        let polyline_start =
            self.head.find("/polyline").filter(|&start| !self.head[..start].contains('?'));
        let polyline_end = polyline_start
            .and_then(|start| Some(start + self.head[start..].find(')')?))
            .unwrap_or(0);
        let end =
            self.head[polyline_end..].find('?').map_or(self.head.len(), |end| polyline_end + end);
        let (path, first_option) =
            (&self.head[..end], self.head.get(end + 1..).unwrap_or_default());

        let mut parts = path.splitn(5, '/').skip(1);
        let [Some(service), Some(version), Some(profile)] = [(); 3].map(|()| parts.next()) else {
            let message = format!(
                "URL string malformed: {:?}; give /SERVICE/v1/PROFILE/COORDINATES",
                truncate_input(path)
            );
            return Err(ErrorCode::InvalidUrl.with_message(message));
        };
        let service = Service::from_name(service)?;
        if version != "v1" {
            return Err(ErrorCode::InvalidVersion
                .with_message(format!("Version {} not found; use v1", truncate_input(version))));
        }
        Ok(ParsedPath {
            service,
            profile,
            coordinates: parts.next().unwrap_or_default(),
            first_option,
        })
    }

    /// Parses the coordinates and options, from the URI and from the `body` of a POST.
    pub fn parse_request(&self, path: &ParsedPath<'_>, body: Option<&[u8]>) -> Result<Request> {
        let mut request = Request { service: path.service, ..Request::default() };
        match (path.coordinates, body) {
            ("", Some(body)) => request.parse_body(body)?,
            ("", None) if !path.service.requires_coordinates() => {}
            ("", None) => {
                return Err(ErrorCode::InvalidUrl
                    .with_message("The URL has no coordinates; add /LON,LAT;LON,LAT"));
            }
            (_, Some(_)) => {
                return Err(ErrorCode::InvalidUrl.with_message(
                    "A POST has its coordinates in the body; remove them from the URL",
                ));
            }
            (text, None) => COORDINATES
                .apply(&mut request, RawValue::Text(text.strip_suffix(".json").unwrap_or(text)))?,
        }
        let options =
            [path.first_option.into()].into_iter().chain(self.tail.split('&').map(decode_option));
        for option in options.filter(|option| !option.is_empty()) {
            let (name, value) = option.split_once('=').unwrap_or((&option, ""));
            request.set_option(name, RawValue::Text(value))?;
        }
        request.deserialize_params()?;
        Ok(request)
    }
}

fn decode_percent(raw: &str) -> Cow<'_, str> {
    percent_decode_str(raw).decode_utf8_lossy()
}

fn decode_option(raw: &str) -> Cow<'_, str> {
    if raw.contains('+') {
        decode_percent(&raw.replace('+', " ")).into_owned().into()
    } else {
        decode_percent(raw)
    }
}
