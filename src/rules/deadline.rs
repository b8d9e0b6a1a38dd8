//! Deadlines and lifetimes, as people and models write them.

use jiff::{Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};

use super::text::quoted;
use crate::wire::{Code, Refusal, Time};

const FORMS: &str =
    "Give 90s, 10m, 1h30m, 2 days, a number of seconds, or RFC 3339 with an offset (2030-01-31T17:00:00Z).";
/// Ten years. A Unix time given as a number of seconds is far beyond it, and so is caught.
const MOST_MILLIS: i64 = 3653 * 86_400_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deadline {
    /// Counted from the commit, so that time spent held is not taken from the debtor.
    InMillis(i64),
    At(Time),
}

impl Deadline {
    pub fn parse(field: &str, given: &str) -> Result<Self, Refusal> {
        let text = given.trim();
        let deadline = match text.parse::<Timestamp>() {
            Ok(at) => Deadline::At(Time::from_unix_millis(at.as_millisecond())),
            Err(_) if text.parse::<jiff::civil::DateTime>().is_ok_and(|_| text.contains('-')) => {
                return Err(refuse(field, &format!("{} has no offset, so its time zone is unknown", quoted(text))));
            }
            Err(_) => Deadline::InMillis(
                span_millis(text).ok_or_else(|| refuse(field, &format!("{} is not a span or a time", quoted(text))))?,
            ),
        };
        Ok(deadline)
    }

    pub fn from_now(field: &str, given: &str, now: Time) -> Result<Time, Refusal> {
        Self::parse(field, given)?.resolve(field, now)
    }

    /// The instant that it stands for, which must lie ahead.
    pub fn resolve(self, field: &str, now: Time) -> Result<Time, Refusal> {
        let ahead_millis = match self {
            Deadline::InMillis(millis) => millis,
            Deadline::At(at) => at.unix_millis() - now.unix_millis(),
        };
        match ahead_millis {
            ..=0 => Err(refuse(field, &format!("is not in the future: it is now {now}"))),
            1..=MOST_MILLIS => Ok(now.plus_millis(ahead_millis)),
            _ => Err(refuse(field, "is more than ten years away")),
        }
    }
}

fn refuse(field: &str, fault: &str) -> Refusal {
    Code::BadDeadline.because(format!("`{field}` {fault}. {FORMS}"))
}

fn span_millis(text: &str) -> Option<i64> {
    if let Ok(secs) = text.parse::<f64>() {
        return secs.is_finite().then(|| (secs * 1000.0).ceil() as i64);
    }
    // "10:30" may be a time of day, and "3M" three months.
    let may_be_months =
        !text.starts_with('P') && text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ') == "M";
    if text.contains(':') || may_be_months {
        return None;
    }
    let text = text.to_lowercase();
    let span: Span = text.strip_prefix("in ").unwrap_or(&text).parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_millis().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secs_ahead(given: &str) -> Result<f64, String> {
        let now = Time::from_unix_millis("2030-01-01T00:00:00Z".parse::<Timestamp>().unwrap().as_millisecond());
        let at = Deadline::parse("deadline", given).and_then(|deadline| deadline.resolve("deadline", now));
        at.map(|at| (at.unix_millis() - now.unix_millis()) as f64 / 1000.0).map_err(|refusal| refusal.detail)
    }

    #[test]
    fn every_usual_form_is_read() {
        for (given, secs) in [
            ("90s", 90.0),
            ("10m", 600.0),
            ("1h30m", 5400.0),
            (" 1h 30min ", 5400.0),
            ("1.5h", 5400.0),
            ("2 days", 172_800.0),
            ("1 Week", 604_800.0),
            ("in 5 minutes", 300.0),
            ("PT10M", 600.0),
            ("500ms", 0.5),
            ("45", 45.0),
            ("0.25", 0.25),
            ("2030-01-01T00:01:00Z", 60.0),
            ("2030-01-01 09:00:30+09:00", 30.0),
        ] {
            assert_eq!(secs_ahead(given), Ok(secs), "{given}");
        }
    }

    #[test]
    fn a_refusal_names_the_fault_and_shows_the_forms() {
        for (given, fault) in [
            ("2030-01-02T00:00:00", "no offset"),
            ("2030-01-02", "no offset"),
            ("2029-12-31T23:59:59Z", "not in the future"),
            ("0", "not in the future"),
            ("-5m", "not in the future"),
            ("5 minutes ago", "not in the future"),
            ("1893456000", "ten years"),
            ("1e300", "ten years"),
            ("tomorrow", "not a span"),
            ("17:00:00", "not a span"),
            ("3M", "not a span"),
            ("1 month", "not a span"),
            ("NaN", "not a span"),
            ("", "not a span"),
        ] {
            let detail = secs_ahead(given).unwrap_err();
            assert!(detail.contains(fault) && detail.ends_with(FORMS), "{given}: {detail}");
        }
    }
}
