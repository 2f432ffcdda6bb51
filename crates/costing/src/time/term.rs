//! A term of a condition that names times, such as `Mo-Fr 07:00-09:00; PH off`.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use chrono::{DateTime, FixedOffset};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use opening_hours::localization::{Coordinates, TzLocation};
use opening_hours::{Context, ContextHolidays, OpeningHours, RuleKind};
use opening_hours_syntax::rules::{RuleOperator, RuleSequence};
use regex_lite::Regex;
use wayline_graph::{Centiseconds, LonLat, Schedule};

use super::holidays::load_holidays;

/// The maximum length of a tag's value in OSM.
const MAX_TERM_BYTES: usize = 255;
const DAY: &str = "(?:Mo|Tu|We|Th|Fr|Sa|Su|PH|SH)";

/// Common deviations from the syntax of `opening_hours`, each with its replacement.
static CORRECTIONS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let corrections = [
        ("–".into(), "-"),
        (r"\s+".into(), " "),
        (r"[; ]+$".into(), ""),
        (
            r"(?i)\b(?:(mo)n|(tu)es?|(we)d(?:nes)?|(th)u(?:rs?)?|(fr)i|(sa)t(?:ur)?|(su)n)(?:day)?\b".into(),
            "$1$2$3$4$5$6$7",
        ),
        (format!(r"(?i)(\b{DAY}|:\d\d) ?- ?"), "$1-"),
        // The parser would read `Sa, Su 10:00-12:00` as all of Saturday.
        (format!(r"(?i)(\b{DAY}) ?, ?"), "$1,"),
        (r"(:\d\d):00\b".into(), "$1"),
        (format!(r"(?i)(^|\b{DAY} |:\d\d, ?)(\d\d?)-(\d\d?)($|[,;])"), "${1}$2:00-$3:00$4"),
    ];
    let compile = |pattern: String| Regex::new(&pattern).expect("the pattern is valid");
    corrections.map(|(pattern, replacement)| (compile(pattern), replacement)).into()
});

/// Whether a term holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Truth {
    False,
    True,
    /// It depends on something else, such as a comment or a regional holiday.
    Unknown,
}

/// Where a term applies.
#[derive(Clone, Copy)]
pub struct Locale<'a> {
    pub zone: &'a TimeZone,
    pub country: &'a str,
    pub position: LonLat,
}

/// A parsed term.
pub struct TimeTerm {
    /// What the term may mean. It is unknown wherever these disagree.
    interpretations: Vec<OpeningHours>,
    has_holidays: bool,
    /// Whether it depends on [`Locale::position`].
    pub has_sun_times: bool,
}

impl TimeTerm {
    /// Returns `None` unless `text` is in the syntax of `opening_hours`, or nearly so.
    pub fn parse(text: &str) -> Option<Self> {
        let mut text = (text.len() <= MAX_TERM_BYTES).then(|| text.to_owned())?;
        for (pattern, replacement) in CORRECTIONS.iter() {
            text = pattern.replace_all(&text, *replacement).into();
        }
        let mut expression = opening_hours_syntax::parse(&text).ok()?;
        // By the specification, a rule replaces the earlier ones on its days. That is never meant in
        // `Mo 08:00-09:00; Mo 15:00-16:00` or `Mo 08:00-09:00; 15:00-16:00`, and may not be in others.
        let mut union = expression.clone();
        for index in 1..expression.rules.len() {
            let [earlier @ .., rule] = &mut expression.rules[..=index] else { unreachable!() };
            let previous = &earlier[index - 1];
            if rule.operator != RuleOperator::Normal || rule.kind != previous.kind {
                continue;
            }
            if rule.day_selector.is_empty()
                || earlier.iter().any(|other| other.day_selector == rule.day_selector)
            {
                rule.operator = RuleOperator::Additional;
            }
            if rule.day_selector.is_empty() && previous.time_selector != Default::default() {
                rule.day_selector = previous.day_selector.clone();
            }
            union.rules[index] =
                RuleSequence { operator: RuleOperator::Additional, ..rule.clone() };
        }
        let mut texts = vec![expression.to_string(), union.to_string()];
        texts.dedup();
        let text = &texts[0];
        let has_word = |words: &[&str]| words.iter().any(|word| text.contains(word));
        Some(Self {
            interpretations: texts.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?,
            has_holidays: has_word(&["PH", "SH"]),
            has_sun_times: has_word(&["sun", "dawn", "dusk"]),
        })
    }

    /// Returns whether the term holds during `span`, which is in seconds since the Unix epoch.
    pub fn evaluate(&self, locale: Locale<'_>, span: &Range<i64>) -> Schedule<Truth> {
        let calendars = if self.has_holidays {
            load_holidays(locale.country).into()
        } else {
            vec![ContextHolidays::default()]
        };
        let cases = self
            .interpretations
            .iter()
            .flat_map(|hours| calendars.iter().map(move |holidays| (hours, holidays.clone())));
        let schedules = Vec::from_iter(cases.map(|(hours, holidays)| {
            // The library panics on a few absurd ranges, such as `(sunset+10:00)-25:00`.
            let steps =
                catch_unwind(AssertUnwindSafe(|| Self::list_steps(hours, locale, holidays, span)));
            let steps = steps.ok().flatten().filter(|steps| !steps.is_empty());
            Schedule::new(steps.unwrap_or(vec![(Centiseconds::ZERO, Truth::Unknown)]))
        }));
        let mut times = Vec::from_iter(schedules.iter().flat_map(Schedule::iter_times));
        times.sort_unstable();
        let combine = |time| match schedules[0].get(time) {
            truth if schedules.iter().all(|other| other.get(time) == truth) => (time, truth),
            _ => (time, Truth::Unknown),
        };
        Schedule::new(times.into_iter().map(combine).collect())
    }

    fn list_steps(
        hours: &OpeningHours,
        Locale { zone, position, .. }: Locale<'_>,
        holidays: ContextHolidays,
        span: &Range<i64>,
    ) -> Option<Vec<(Centiseconds, Truth)>> {
        let (mut steps, mut start_s) = (Vec::new(), span.start);
        // Each iteration covers a period with one offset from UTC.
        while start_s < span.end {
            let start = Timestamp::from_second(start_s).ok()?;
            let transition = zone.following(start).next();
            let end_s = transition
                .map_or(span.end, |transition| transition.timestamp().as_second().min(span.end));
            let offset = FixedOffset::east_opt(zone.to_offset(start).seconds())?;
            let location =
                TzLocation::new(offset).with_coords(Coordinates::new(position.lat, position.lon)?);
            let context = Context::default().with_holidays(holidays.clone()).with_locale(location);
            let to_local =
                |time_s| Some(DateTime::from_timestamp(time_s, 0)?.with_timezone(&offset));
            let hours = hours.clone().with_context(context);
            for period in hours.iter_range(to_local(start_s)?, to_local(end_s)?) {
                let truth = match period.kind {
                    RuleKind::Closed => Truth::False,
                    RuleKind::Open if period.comment.is_empty() => Truth::True,
                    _ => Truth::Unknown,
                };
                let elapsed_s = period.range.start.timestamp() - span.start;
                steps.push((Centiseconds::from_seconds(elapsed_s as f64), truth));
            }
            start_s = end_s;
        }
        Some(steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evaluates `text` in Berlin at `time`, a month, a day and a local time of 2027.
    fn evaluate_at(text: &str, time: &str) -> Truth {
        let zone = &TimeZone::get("Europe/Berlin").unwrap();
        let time_s =
            zone.to_timestamp(format!("2027-{time}").parse().unwrap()).unwrap().as_second();
        let locale = Locale { zone, country: "DE", position: LonLat::new(13.4, 52.5) };
        let term = TimeTerm::parse(text).unwrap_or_else(|| panic!("cannot parse {text}"));
        let schedule = term.evaluate(locale, &(time_s - 500_000..time_s + 500_000));
        schedule.get(Centiseconds(50_000_000))
    }

    #[test]
    fn terms_hold_at_their_local_times() {
        // 2 March is a Tuesday. Summer time starts on 28 March, and Easter Monday is the day after.
        let cases = [
            ("22:00-06:00", "03-02T22:00 03-03T05:59 03-28T05:59", "03-02T21:59 03-28T06:00"),
            ("Mo-Fr 07:00-09:00; PH off", "03-02T07:00 03-30T08:59", "03-06T08:00 03-29T08:00"),
            ("Nov-Apr", "01-15T12:00 04-30T23:59", "05-01T00:00"),
            ("2027 Mar 02-2027 Mar 04", "03-04T23:00", "03-01T23:00 03-05T00:00"),
            ("sunset-sunrise", "06-21T22:00 12-21T16:30", "06-21T21:00 06-21T05:00"),
            ("(sunrise+01:00)-(sunset-01:00)", "12-21T14:30", "12-21T15:15 12-21T09:00"),
            ("Mo-Fr 08:00-09:00; Mo-Fr 15:00-16:00", "03-02T08:30 03-02T15:30", "03-02T12:00"),
            ("Mo-Fr 08:00-09:00; 15:00-16:00", "03-02T08:30 03-02T15:30", "03-06T15:30"),
            ("08:00-09:00; 15:00-16:00", "03-06T08:30 03-06T15:30", "03-06T12:00"),
            ("Mo-Su 08:00-18:00; Su 10:00-12:00", "03-07T11:00", "03-07T19:00"),
            ("Sa,Su; 22:00-06:00", "03-02T23:00 03-06T12:00", "03-02T12:00"),
            (
                "Tu 07:00-09:00; Sa 10:00-12:00; Tu 16:00-18:00",
                "03-02T08:00 03-02T17:00",
                "03-02T12:00",
            ),
            ("Sa, Su 10:00-12:00", "03-06T11:00 03-07T11:00", "03-06T09:00"),
            ("Mon - Friday 07:00 – 19:00;", "03-02T07:00", "03-06T12:00"),
            ("10:30:00-12:30:00", "03-02T10:30", "03-02T12:30"),
            ("Mo-Fr 09:00-12:00, 15-17; Sa 10-11", "03-02T16:00 03-06T10:30", "03-02T13:00"),
            ("Mar 02-04", "03-03T12:00", "03-05T03:00"),
        ];
        for (text, true_times, false_times) in cases {
            for (times, expected) in [(true_times, Truth::True), (false_times, Truth::False)] {
                for time in times.split(' ') {
                    assert_eq!(evaluate_at(text, time), expected, "{text} at {time}");
                }
            }
        }
    }

    #[test]
    fn comments_overlaps_and_regional_holidays_are_unknown() {
        assert_eq!(evaluate_at("Tu 08:00-09:00 \"term time\"", "03-02T08:30"), Truth::Unknown);
        assert_eq!(evaluate_at("Tu 08:00-09:00 \"term time\"", "03-02T09:30"), Truth::False);
        assert_eq!(
            evaluate_at("Mo-Fr 07:00-10:00; Mo-Sa 16:00-19:00", "03-02T08:00"),
            Truth::Unknown
        );
        assert_eq!(evaluate_at("PH", "01-06T12:00"), Truth::Unknown);
        assert_eq!(evaluate_at("(sunset+10:00)-25:00", "03-02T12:00"), Truth::Unknown);
        assert!(
            ["wet", "15.03. bis 15.09.", ""].iter().all(|text| TimeTerm::parse(text).is_none())
        );
    }
}
