//! Parses a trace from GPX. The `gpx` crate is not used, because it discards the extensions in
//! which receivers store the accuracy.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use wayline_graph::LonLat;

use super::fix::{ACCURACY_NAMES, Fix, parse_accuracy_m};
use super::time;

/// The point elements, in order of preference. The trace is the points of the first kind that
/// occurs.
const POINT_ELEMENTS: [&str; 3] = ["trkpt", "rtept", "wpt"];
/// The index of `rtept` in [`POINT_ELEMENTS`].
const ROUTE_POINT_INDEX: usize = 1;
/// In Garmin's `RoutePointExtension`, a vertex of the line from a route point to the next.
const SHAPE_POINT_ELEMENT: &str = "rpt";

/// Returns the fixes of the GPX document in `text`.
pub fn parse(text: &str) -> Result<Vec<Fix>, String> {
    let (mut reader, mut parser) = (Reader::from_str(text), GpxParser::default());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let result = match reader.read_event() {
            Ok(Event::Eof) => return parser.finish(),
            Ok(event) => parser.handle_event(event),
            Err(cause) => Err(format!("{cause}; export the GPX again")),
        };
        result.map_err(|cause| {
            let consumed = text.bytes().take(reader.buffer_position() as usize);
            format!("line {}: {cause}", consumed.filter(|&byte| byte == b'\n').count() + 1)
        })?;
    }
}

/// The state of the streaming parser.
#[derive(Default)]
struct GpxParser {
    has_root: bool,
    depth: usize,
    /// The fixes of each kind in [`POINT_ELEMENTS`].
    fixes: [Vec<Fix>; 3],
    /// The fix of the point element that is being parsed.
    current_fix: Option<Fix>,
    /// The text of the innermost element.
    text: String,
    /// The shape points within the current point element.
    shape_points: Vec<Fix>,
    has_shape_points: bool,
}

impl GpxParser {
    fn handle_event(&mut self, event: Event<'_>) -> Result<(), String> {
        match event {
            Event::Start(element) => self.handle_start_tag(&element)?,
            Event::End(element) => {
                self.handle_end_tag(&element.local_name().as_ref().to_lowercase())?
            }
            Event::Text(text) => self.text.push_str(&text),
            Event::CData(text) => self.text.push_str(&text),
            _ => {}
        }
        Ok(())
    }

    fn handle_start_tag(&mut self, element: &BytesStart<'_>) -> Result<(), String> {
        let name = element.local_name().as_ref().to_lowercase();
        if self.depth == 0 && name != "gpx" {
            return Err(format!(
                "the root element is {name:?}, not gpx; convert the file to GPX, GeoJSON or CSV"
            ));
        }
        if POINT_ELEMENTS.contains(&name.as_str()) {
            self.current_fix = Some(read_position(element)?);
        } else if name == SHAPE_POINT_ELEMENT && self.current_fix.is_some() {
            self.shape_points.push(read_position(element)?);
        }
        (self.has_root, self.depth) = (true, self.depth + 1);
        self.text.clear();
        Ok(())
    }

    fn handle_end_tag(&mut self, name: &str) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        match (&mut self.current_fix, POINT_ELEMENTS.iter().position(|&kind| kind == name)) {
            (current_fix, Some(kind)) => {
                self.has_shape_points |= kind == ROUTE_POINT_INDEX && !self.shape_points.is_empty();
                self.fixes[kind]
                    .extend(current_fix.take().into_iter().chain(self.shape_points.drain(..)));
            }
            (Some(fix), _) if name == "time" => fix.time_s = time::parse_time_s(&self.text)?,
            (Some(fix), _) if ACCURACY_NAMES.contains(&name) => {
                fix.accuracy_m = parse_accuracy_m(&self.text)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks that the document is complete, and returns its trace.
    fn finish(mut self) -> Result<Vec<Fix>, String> {
        if self.has_shape_points {
            // In a planned route, a time is the point's creation time, not a measurement.
            self.fixes[ROUTE_POINT_INDEX].iter_mut().for_each(|fix| fix.time_s = None);
        }
        match (self.has_root, self.depth) {
            (false, _) => Err("the file has no gpx element; export the GPX again".into()),
            (true, 0) => {
                Ok(self.fixes.into_iter().find(|fixes| !fixes.is_empty()).unwrap_or_default())
            }
            (true, _) => Err("the file is truncated; export or copy the GPX again".into()),
        }
    }
}

fn read_position(point: &BytesStart<'_>) -> Result<Fix, String> {
    let position = LonLat::new(read_degrees(point, "lon")?, read_degrees(point, "lat")?);
    Ok(Fix { position, time_s: None, accuracy_m: None })
}

fn read_degrees(point: &BytesStart<'_>, name: &str) -> Result<f64, String> {
    let attribute = point.try_get_attribute(name).ok().flatten();
    let number = attribute
        .and_then(|attribute| Some(crate::parse_plain_number(attribute.value.as_bytes())?.1));
    number.ok_or_else(|| format!("a point has no number for {name}; correct or remove it"))
}
