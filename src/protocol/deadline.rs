//! Deadlines and lifetimes, as people and models write them.

use serde::{Deserialize, Serialize};

use crate::{
    when::{self, When},
    wire::{Code, Refusal, Time},
    writing::quoted,
};

const FORMS: &str =
    "Give 90s, 10m, 1h30m, 2 days, a number of seconds, or RFC 3339 with an offset (2030-01-31T17:00:00Z).";
/// Ten years.
const MAX_MILLIS: i64 = 3653 * 86_400_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deadline {
    /// Counted from the commit, so that time spent held is not taken from the debtor.
    InMillis(i64),
    At(Time),
}

impl Deadline {
    pub fn parse(field: &str, given: &str) -> Result<Self, Refusal> {
        let fault = match when::read(given) {
            Ok(When::At(at)) => return Ok(Deadline::At(at)),
            Ok(When::Span(millis) | When::Number(millis)) => return Ok(Deadline::InMillis(millis)),
            Ok(When::Day(_)) => "is a date with no offset and no time of day, so its time zone is unknown",
            Ok(When::Unzoned(_)) => "has no offset, so its time zone is unknown",
            Err(fault) => fault,
        };
        Err(refuse(field, &format!("{} {fault}", quoted(given.trim()))))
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
            1..=MAX_MILLIS => Ok(now.plus_millis(ahead_millis)),
            _ => Err(refuse(field, "is more than ten years away")),
        }
    }
}

fn refuse(field: &str, fault: &str) -> Refusal {
    Code::BadDeadline.because(format!("`{field}` {fault}. {FORMS}"))
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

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
            ("1.5 days", 129_600.0),
            ("0.5 weeks", 302_400.0),
            ("1,5 h", 5400.0),
            (".5h", 1800.0),
            ("1.5d 2h", 136_800.0),
            ("P1.5D", 129_600.0),
            ("P1DT1H30M", 91_800.0),
            ("1 hour, and 30 minutes.", 5400.0),
            ("an hour", 3600.0),
            ("half an hour", 1800.0),
            ("within two days", 172_800.0),
            ("+10m from now", 600.0),
            ("`2-day`", 172_800.0),
            ("１０ｍ", 600.0),
            ("1小时30分钟后", 5400.0),
            ("半天", 43_200.0),
            ("31536000", 31_536_000.0),
            ("20310115s", 20_310_115.0),
            ("2030-01-01T00:01:00Z", 60.0),
            ("2030-01-01 00:02 UTC", 120.0),
            ("20300101T0003Z", 180.0),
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
            ("20310115", "is a date"),
            ("15012031", "may be a date"),
            ("20310231", "may be a date"),
            ("2031/01/15", "is a date"),
            ("2031.1.15", "is a date"),
            ("20310115T1700", "no offset"),
            ("203101151700", "Unix time or a date"),
            ("1893456000", "Unix time or a date"),
            ("0900", "time of day"),
            ("5pm", "time of day"),
            ("1,500s", "thousands"),
            ("1h30", "no unit"),
            ("1-2 days", "not a span"),
            ("1.5.2h", "not a span"),
            ("1e300", "ten years"),
            ("tomorrow", "not a span"),
            ("17:00:00", "time of day"),
            ("3M", "minutes or months"),
            ("1 month", "vary in length"),
            ("P1M", "vary in length"),
            ("NaN", "not a span"),
            ("", "not a span"),
        ] {
            let detail = secs_ahead(given).unwrap_err();
            assert!(detail.contains(fault) && detail.ends_with(FORMS), "{given}: {detail}");
        }
    }
}
