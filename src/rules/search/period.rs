//! The time to which a search is narrowed.

use crate::{
    when::{self, DAY_MILLIS, When},
    wire::{Code, Refusal, Time},
    writing::quoted,
};

const FORMS: &str = "Give a span back from now (2h, 3 days), a day (2030-01-31, today, yesterday) or a time \
                     (2030-01-31T17:00:00Z).";
/// No event is older or later, and a time between these can be written out and read back.
const KNOWN_MILLIS: (i64, i64) = (0, 250_000_000_000_000);

/// Both ends belong to it.
#[derive(Clone, Copy)]
pub struct Period {
    pub since: Option<Time>,
    pub until: Option<Time>,
}

impl Period {
    pub fn parse(since: Option<&str>, until: Option<&str>, now: Time) -> Result<Self, Refusal> {
        let since = since.map(|given| bound("since", given, now, 0)).transpose()?;
        let until = until.map(|given| bound("until", given, now, DAY_MILLIS - 1)).transpose()?;
        match since.zip(until).filter(|(since, until)| since > until) {
            Some((since, until)) => {
                Err(Code::BadInput.because(format!("`since` ({since}) is later than `until` ({until}). Swap them.")))
            }
            None => Ok(Self { since, until }),
        }
    }
}

/// `into_day_millis` is the instant for which a whole day stands. With no offset, a time is in UTC, as replies show it.
fn bound(field: &str, given: &str, now: Time, into_day_millis: i64) -> Result<Time, Refusal> {
    let refuse = |fault| Code::BadInput.because(format!("`{field}` {} {fault}. {FORMS}", quoted(given.trim())));
    let (now, text) = (now.unix_millis(), given.trim().to_lowercase());
    let today = now - now % DAY_MILLIS + into_day_millis;
    let read = match ["last ", "past "].iter().find_map(|word| text.strip_prefix(word)) {
        Some(unit) if unit.chars().all(char::is_alphabetic) => when::read(&format!("1 {unit}")),
        Some(span) => when::read(span),
        None => when::read(given),
    };
    let millis = match (text.as_str(), read) {
        ("now", _) => now,
        ("today" | "今天", _) => today,
        ("yesterday" | "昨天", _) => today - DAY_MILLIS,
        (_, Ok(When::At(at) | When::Unzoned(at))) => at.unix_millis(),
        (_, Ok(When::Day(start))) => start.unix_millis() + into_day_millis,
        (_, Ok(When::Span(millis))) => now.saturating_sub(millis.saturating_abs()),
        (_, Ok(When::Number(_))) => return Err(refuse("has no unit, so it may be seconds, a year or a `seq`")),
        (_, Err(fault)) => return Err(refuse(fault)),
    };
    Ok(Time::from_unix_millis(millis.clamp(KNOWN_MILLIS.0, KNOWN_MILLIS.1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both_ends(given: &str) -> Result<[String; 2], String> {
        let now = serde_json::from_value("2030-01-10T12:00:00Z".into()).unwrap();
        let period = Period::parse(Some(given), Some(given), now).map_err(|refusal| refusal.detail)?;
        Ok([period.since, period.until].map(|end| end.unwrap().to_string()))
    }

    #[test]
    fn a_day_is_whole_and_a_span_counts_back() {
        for given in ["2030-01-09", "20300109", "2030/1/9", "Yesterday"] {
            assert_eq!(both_ends(given).unwrap(), ["2030-01-09T00:00:00.000Z", "2030-01-09T23:59:59.999Z"], "{given}");
        }
        for given in
            ["1h", "-60m", "an hour ago", "last hour", "past 1 hour", "2030-01-10 11:00", "2030-01-10T12:00+01"]
        {
            assert_eq!(both_ends(given).unwrap(), ["2030-01-10T11:00:00.000Z"; 2], "{given}");
        }
        for (given, cause) in [("120", "no unit"), ("10:30", "time of day"), ("01/02/2030", "not a span")] {
            assert!(both_ends(given).unwrap_err().contains(cause), "{given}");
        }
    }
}
