//! The validation of a trace and its options.

use wayline_graph::LonLat;

use super::{MAX_ACCURACY_M, MAX_TRACE_POINTS, MatchError, MatchOptions, TracePoint};
use crate::QueryError;

/// Validates `trace` and `options`, independently of any map.
pub fn validate_request(trace: &[TracePoint], options: &MatchOptions) -> Result<(), MatchError> {
    if let Some(reason) = options.accuracy_m.and_then(get_accuracy_error) {
        return Err(QueryError::BadRequest(format!("the request has {reason}")).into());
    }
    match trace.len() {
        count @ ..2 => return Err(MatchError::TooFewPoints { count }),
        2..=MAX_TRACE_POINTS => {}
        _ => return Err(MatchError::TooManyPoints),
    }
    for (index, point) in trace.iter().enumerate() {
        let reason = get_position_error(point.position)
            .or(point.accuracy_m.and_then(get_accuracy_error))
            .or(point.time_s.and_then(get_time_error));
        if let Some(reason) = reason {
            return Err(MatchError::BadPoint { index, reason });
        }
    }
    validate_time_order(trace)
}

fn validate_time_order(trace: &[TracePoint]) -> Result<(), MatchError> {
    let (indices, times): (Vec<_>, Vec<_>) =
        trace.iter().enumerate().filter_map(|(index, point)| Some((index, point.time_s?))).unzip();
    let Some(previous) = times.windows(2).position(|pair| pair[1] < pair[0]) else { return Ok(()) };
    let current = previous + 1;
    let seconds = ((times[previous] - times[current]) * 1e3).round().max(1.0) / 1e3;
    // If the times before and after `times[previous]` are in order without it, it is the invalid one.
    if times[..previous].last().is_none_or(|&before| before <= times[current])
        && times
            .get(current + 1)
            .is_some_and(|after| (times[current]..times[previous]).contains(after))
    {
        let reason = format!(
            "a time {seconds} s later than the next point's; correct it, or omit the times"
        );
        return Err(MatchError::BadPoint { index: indices[previous], reason });
    }
    Err(MatchError::TimeRunsBackwards { index: indices[current], seconds })
}

fn get_position_error(position: LonLat) -> Option<String> {
    (!position.is_valid()).then(|| {
        format!("the position {position}; give the longitude (-180 to 180) and then the latitude (-90 to 90)")
    })
}

fn get_accuracy_error(metres: f64) -> Option<String> {
    (!(0.0..=MAX_ACCURACY_M).contains(&metres))
        .then(|| format!("the accuracy {metres:?}; give 0 to {MAX_ACCURACY_M} metres"))
}

fn get_time_error(seconds: f64) -> Option<String> {
    (!seconds.is_finite()).then(|| format!("the time {seconds}; give a number of seconds"))
}
