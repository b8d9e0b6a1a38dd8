//! Bar and line charts as SVG. They have no background, and only mid-tones, so they read on light and on dark.

use std::{fs, path::Path};

use anyhow::{Context, Result};

const WIDTH: f64 = 720.0;
const INK: &str = "#768390";
const COLOURS: [&str; 3] = ["#3987e5", "#c9772b", "#2f9e77"];

/// A heading and its labelled values. Each group has a scale of its own, from zero.
pub type Group = (String, Vec<(String, f64)>);

pub struct Chart {
    name: String,
    svg: String,
}

impl Chart {
    /// The first bar of each group stands out.
    pub fn bars(name: &str, title: &str, groups: Vec<Group>) -> Self {
        const LEFT: f64 = 230.0;
        const LONGEST: f64 = 400.0;
        let (mut body, mut y) = (String::new(), 30.0);
        for (heading, bars) in groups {
            y += 28.0;
            body += &text(10.0, y, r#"font-weight="600""#, &heading);
            let most = bars.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
            for (place, (label, value)) in bars.iter().enumerate() {
                y += 22.0;
                let (length, colour) = (value / most * LONGEST, if place == 0 { COLOURS[0] } else { INK });
                let top = y - 13.0;
                body += &text(LEFT - 8.0, y, r#"text-anchor="end""#, label);
                body +=
                    &format!(r#"<rect x="{LEFT}" y="{top}" width="{length:.1}" height="16" rx="2" fill="{colour}"/>"#);
                body += &text(LEFT + length + 8.0, y, "", &figure(*value));
            }
        }
        Self::framed(name, title, y + 16.0, &body)
    }

    /// Each series has a value for 1, 2, 3 and so on of `step`.
    pub fn lines(name: &str, title: &str, step: &str, series: &[(&str, Vec<f64>)]) -> Self {
        const LEFT: f64 = 70.0;
        const RIGHT: f64 = WIDTH - 20.0;
        const TOP: f64 = 64.0;
        const BOTTOM: f64 = 264.0;
        let steps = series.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        let most = series.iter().flat_map(|(_, values)| values).fold(0.001, |most, value| value.max(most));
        let magnitude = 10f64.powf((most / 4.0).log10().floor());
        let tick = (most / 4.0 / magnitude).ceil() * magnitude;
        let x = |place: usize| LEFT + (RIGHT - LEFT) * (place as f64 + 0.5) / steps as f64;
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * value / (4.0 * tick);

        let mut body = text(LEFT.midpoint(RIGHT), BOTTOM + 38.0, r#"text-anchor="middle""#, step);
        for value in (0..=4).map(|line| f64::from(line) * tick) {
            body += &format!(r#"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="{INK}" opacity="0.3"/>"#, y(value));
            body += &text(LEFT - 8.0, y(value) + 4.0, r#"text-anchor="end""#, &figure(value));
        }
        for place in (0..steps).step_by(steps.div_ceil(20).max(1)) {
            body += &text(x(place), BOTTOM + 18.0, r#"text-anchor="middle""#, &(place + 1).to_string());
        }
        for (number, ((label, values), colour)) in series.iter().zip(COLOURS).enumerate() {
            let point = |(place, value): (usize, &f64)| format!("{:.1},{:.1}", x(place), y(*value));
            let points = values.iter().enumerate().map(point).collect::<Vec<_>>().join(" ");
            body += &format!(r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>"#);
            body += &text(LEFT + 130.0 * number as f64, 48.0, &format!(r#"fill="{colour}" font-weight="600""#), label);
        }
        Self::framed(name, title, BOTTOM + 50.0, &body)
    }

    fn framed(name: &str, title: &str, height: f64, body: &str) -> Self {
        let heading = text(10.0, 24.0, r#"font-size="16" font-weight="600""#, title);
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" font-family=\"system-ui, sans-serif\" font-size=\"13\" \
             fill=\"{INK}\">\n<title>{}</title>\n{heading}{body}</svg>\n",
            escape(title)
        );
        Self { name: name.to_owned(), svg }
    }

    pub fn save(&self, directory: &Path) -> Result<()> {
        let path = directory.join(format!("{}.svg", self.name));
        fs::write(&path, &self.svg).with_context(|| format!("cannot write {path:?}"))
    }
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escape(words))
}

fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;")
}

/// Two decimals for a small value, and thousands set apart in a large one.
pub fn figure(value: f64) -> String {
    if value < 100.0 && value.fract() != 0.0 {
        return format!("{value:.2}");
    }
    let mut digits = format!("{value:.0}");
    for place in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_easy_to_read() {
        assert_eq!([0.0, 0.256, 999.0, 1000.0, 1234567.8].map(figure), ["0", "0.26", "999", "1,000", "1,234,568"]);
    }

    #[test]
    fn bars_are_in_proportion_and_labels_stay_text() {
        let svg = Chart::bars("x", "t", vec![("a<b".into(), vec![("one".into(), 1.0), ("four".into(), 4.0)])]).svg;
        assert!(svg.contains(r#"width="100.0""#) && svg.contains(r#"width="400.0""#) && svg.contains("a&lt;b"));
    }
}
