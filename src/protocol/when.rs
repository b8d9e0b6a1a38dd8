//! Times and spans, as people and models write them.

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::Offset,
};
use unicode_normalization::UnicodeNormalization;

use crate::{wire::Time, writing::without_escapes};

pub const DAY_MILLIS: i64 = 86_400_000;

const UNITS: [(&str, i64); 6] = [
    ("ms msec msecs milli millis millisecond milliseconds 毫秒", 1),
    ("s sec secs second seconds 秒 秒钟", 1000),
    ("m min mins minute minutes 分 分钟", 60_000),
    ("h hr hrs hour hours 小时 个小时", 3_600_000),
    ("d day days 天", DAY_MILLIS),
    ("w wk wks week weeks 周 星期 个星期", 7 * DAY_MILLIS),
];
const UNEVEN_UNITS: &str = "mo mos month months y yr yrs year years 月 个月 年";
const NUMBER_WORDS: [&str; 10] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// What is wrong, as the rest of a sentence that begins with the input.
pub type Fault = &'static str;

const UNREADABLE: Fault = "is not a span or a time";
const TIME_OF_DAY: Fault = "may be a time of day, whose date and time zone are unknown";

#[derive(Clone, Copy)]
pub enum When {
    At(Time),
    /// A date and a time with no offset, as if in UTC.
    Unzoned(Time),
    /// A date alone, as its start in UTC.
    Day(Time),
    /// In milliseconds. It is negative with "ago" or a minus.
    Span(i64),
    /// A number with no unit, taken for seconds. In milliseconds.
    Number(i64),
}

pub fn read(given: &str) -> Result<When, Fault> {
    let text: String = without_escapes(given).nfkc().collect();
    let text = text.trim().trim_matches(['"', '\'', '`']).trim_end_matches(['.', '。']);
    if let Some(when) = calendar_time(text) {
        return Ok(when);
    }
    if let Some(secs) = text.parse::<f64>().ok().filter(|secs| secs.is_finite()) {
        return match (text.bytes().all(|byte| byte.is_ascii_digit()), text.len()) {
            (true, 4) if text.starts_with('0') => Err(TIME_OF_DAY),
            (true, 8) if may_be_date(text) => Err("may be a date, or as seconds needs an s"),
            (true, 10..) => Err("may be a Unix time or a date, and as seconds is more than ten years"),
            _ => Ok(When::Number(whole_millis(secs * 1000.0))),
        };
    }
    let is_bare_amount = |amount: &str| amount.trim_start_matches("in ").trim().parse::<f64>().is_ok();
    if text.trim_end_matches(" ago").strip_suffix('M').is_some_and(is_bare_amount) {
        return Err("may be minutes or months");
    }
    span_millis(&text.to_lowercase()).map(|millis| When::Span(whole_millis(millis)))
}

/// The length of a wait.
pub fn seconds(given: &str) -> Result<f64, &'static str> {
    match read(given) {
        Ok(When::Span(millis @ 0..) | When::Number(millis @ 0..)) => Ok(millis as f64 / 1000.0),
        _ => Err("a number of seconds, or a span such as 90s or 2m"),
    }
}

/// Of eight digits: a date with its year last, or one that does not exist.
fn may_be_date(digits: &str) -> bool {
    let is_year = |year: &str| ("2020".."2060").contains(&year);
    let is_day_and_month = |both: &str| [&both[..2], &both[2..]].iter().all(|part| ("01"..="31").contains(part));
    let (first, last) = digits.split_at(4);
    (is_year(first) && is_day_and_month(last)) || (is_year(last) && is_day_and_month(first))
}

/// A span that is not nothing is at least a millisecond.
fn whole_millis(millis: f64) -> i64 {
    if millis > 0.0 { millis.round().max(1.0) as i64 } else { millis.round() as i64 }
}

fn calendar_time(text: &str) -> Option<When> {
    let time = |at: Timestamp| Time::from_unix_millis(at.as_millisecond());
    let in_utc = |at: DateTime| Offset::UTC.to_timestamp(at).ok().map(time);
    let text = text.to_uppercase();
    let (day, clock) = text.split_once([' ', 'T']).unwrap_or((&text, ""));
    let day = date(day)?;
    if clock.is_empty() {
        return in_utc(day.into()).map(When::Day);
    }
    let clock = clock.replace("UTC", "Z").replace("GMT", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
    let written = format!("{day}T{}", clock.trim());
    match written.parse() {
        Ok(at) => Some(When::At(time(at))),
        Err(_) => in_utc(written.parse().ok()?).map(When::Unzoned),
    }
}

/// Only with its year first, as 01/02 is one day in Boston and another in Berlin.
fn date(text: &str) -> Option<Date> {
    match text.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 => {
            Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
        }
        // Other numbers of eight digits are seconds.
        [digits] if digits.len() == 8 && digits.starts_with("20") => digits.parse().ok(),
        _ => None,
    }
}

fn span_millis(text: &str) -> Result<f64, Fault> {
    let ago = ["ago", "前"].iter().find_map(|word| text.strip_suffix(word)).or(text.strip_prefix('-'));
    let mut span = ago.unwrap_or(text);
    span = ["in ", "within ", "+"].iter().find_map(|word| span.strip_prefix(word)).unwrap_or(span);
    span = ["from now", "后", "内"].iter().find_map(|word| span.strip_suffix(word)).unwrap_or(span);
    let span = match span.strip_prefix('p').filter(|iso| iso.starts_with(|c: char| c == 't' || c.is_ascii_digit())) {
        Some(iso) => {
            let (days, clock) = iso.split_once('t').unwrap_or((iso, ""));
            days.replace('m', "mo") + clock
        }
        None => with_digits(span),
    };
    let (mut rest, mut millis) = (span.trim(), None);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !matches!(c, '0'..='9' | '.' | ',')).unwrap_or(rest.len()));
        let after = after.trim_start_matches([' ', '-']);
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        millis = Some(millis.unwrap_or(0.0) + amount(number)? * unit_millis(unit, after)? as f64);
        rest = after.trim_start_matches([' ', ',']).trim_start_matches("and ");
    }
    millis.map(|millis| if ago.is_some() { -millis } else { millis }).ok_or(UNREADABLE)
}

fn with_digits(span: &str) -> String {
    let digits = |word: &str| match NUMBER_WORDS.iter().position(|number| *number == word) {
        Some(place) => (place + 1).to_string(),
        None if matches!(word, "a" | "an") => "1".to_owned(),
        None => word.to_owned(),
    };
    let span = Vec::from_iter(span.split_whitespace().map(digits)).join(" ");
    match span.strip_prefix("half 1 ").or(span.strip_prefix('半')) {
        Some(unit) => format!("0.5 {unit}"),
        None => span,
    }
}

fn amount(number: &str) -> Result<f64, Fault> {
    if number.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) {
        return Err("has a comma that may mark thousands or a fraction");
    }
    number.replace(',', ".").parse().map_err(|_| UNREADABLE)
}

fn unit_millis(unit: &str, after: &str) -> Result<i64, Fault> {
    let is_among = |words: &str| words.split(' ').any(|word| word == unit);
    match UNITS.iter().find(|(words, _)| is_among(words)) {
        Some(&(_, millis)) => Ok(millis),
        None if is_among(UNEVEN_UNITS) => Err("counts months or years, which vary in length: give days"),
        None if is_among("am pm") || after.starts_with(':') => Err(TIME_OF_DAY),
        None if unit.is_empty() && after.is_empty() => Err("ends in a number with no unit"),
        None => Err(UNREADABLE),
    }
}
