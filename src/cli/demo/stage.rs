//! What the demo shows.

use std::io::IsTerminal;

use clap::builder::styling::{AnsiColor, Style};
use serde_json::{Value, json};

use crate::{
    demo::{Demo, Manner, agent::number_in, verdict::Verdict},
    output, text, variable,
    wire::Event,
    writing::counted,
};

const NAMES: [&str; 5] = ["wren", "finch", "heron", "ibis", "kite"];
const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Magenta, AnsiColor::Yellow, AnsiColor::Blue, AnsiColor::Green];
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn name(place: usize) -> String {
    let (bird, round) = (NAMES[place % NAMES.len()], place / NAMES.len());
    if round == 0 { bird.to_owned() } else { format!("{bird}{}", round + 1) }
}

pub struct Stage {
    json: bool,
    is_watched: bool,
    coloured: bool,
    name_width: usize,
}

impl Stage {
    pub fn new(json: bool, demo: &Demo) -> Self {
        let plain = variable("NO_COLOR").is_some() || variable("TERM").is_some_and(|term| term == "dumb");
        let name_width = (0..demo.agents.into()).map(|place| name(place).len()).max().unwrap_or(0);
        Self { json, is_watched: !json, coloured: std::io::stdout().is_terminal() && !plain, name_width }
    }

    pub fn aside(&self, words: &str) {
        self.line(&self.paint(FAINT, words));
    }

    pub fn unwatched(&self) -> Self {
        Self { is_watched: false, ..*self }
    }

    pub fn opening(&self, demo: &Demo, manner: Manner, room: &str, hub: &str) {
        let how = match manner {
            Manner::Floor => {
                return self
                    .line(&format!("\nThey count again in #{room}, and each takes the floor before it thinks.\n"));
            }
            Manner::Forced => "When the hub holds a stale number they send it anyway, as in an ordinary room.",
            Manner::Holds => "If the room has moved on meanwhile, the hub holds the message and shows what was missed.",
            Manner::Turns => "The hub holds a stale number, and from then on hands out the news in turns.",
        };
        self.line(&format!("{} agents count to {} in #{room} on {hub}.", demo.agents, demo.target()));
        self.line(&format!("Each listens, thinks for a random time, and speaks. None of them leads.\n{how}\n"));
    }

    pub fn said(&self, place: usize, number: u32) {
        self.agent_line(place, &self.paint(colour(place).bold(), &number.to_string()));
    }

    pub fn forced(&self, place: usize, number: u32) {
        self.agent_line(
            place,
            &format!("{}  {}", self.paint(BAD, &number.to_string()), self.paint(FAINT, "sent anyway")),
        );
    }

    pub fn held(&self, place: usize, number: u32, newest: Option<&Event>, is_over: bool) {
        let speaker = newest.and_then(|event| event.from.split('-').next()).unwrap_or("someone");
        let said = newest.and_then(number_in).map_or("something".to_owned(), |number| number.to_string());
        let choice = if is_over { "stays silent" } else { "thinks again" };
        self.hold_line(place, number, &format!("{} already said {said}; {choice}", text::visible(speaker)));
    }

    pub fn waits_for_human(&self, place: usize, number: u32) {
        self.hold_line(place, number, "a human is typing, or has paused; waits");
    }

    fn hold_line(&self, place: usize, number: u32, why: &str) {
        self.aside(&format!("  {:width$}      {number} held: {why}", name(place), width = self.name_width));
    }

    pub fn verdict(&self, verdict: &Verdict) {
        let numbers: Vec<String> = verdict.numbers.iter().map(u32::to_string).collect();
        self.line(&format!("\nThe room's log: {}", numbers.join(" ")));
        let (style, judgement) = if verdict.correct { (GOOD, "Counted right") } else { (BAD, "Miscounted") };
        self.line(&format!(
            "{}: {}, {}, {}, {:.1} thoughts per number, in {:.1} s.",
            self.paint(style, judgement),
            counted(numbers.len() as i64, "number"),
            counted(verdict.repeats as i64, "repeat"),
            counted(verdict.holds.into(), "hold"),
            verdict.thoughts_per_number,
            verdict.took_secs,
        ));
    }

    pub fn closing(&self, verdict: &Verdict) {
        self.document(&json!(verdict));
    }

    pub fn costs(&self, ordinary: &Verdict, holds_alone: &Verdict, turns: &Verdict) {
        self.line(&format!("\n{:18}{:>8}{:>18}{:>17}", "", "repeats", "drafts a number", "calls a number"));
        for (name, it) in [("An ordinary room", ordinary), ("Holds alone", holds_alone), ("Holds and turns", turns)] {
            self.line(&format!(
                "{name:18}{:>8}{:>18.2}{:>17.2}",
                it.repeats, it.thoughts_per_number, it.calls_per_number
            ));
        }
        let mut document = json!(turns);
        (document["ordinary"], document["holds_alone"]) = (json!(ordinary), json!(holds_alone));
        self.document(&document);
    }

    pub fn comparison(&self, plain: &Verdict, with_floor: &Verdict) {
        let (without, with) = (plain.thoughts_per_number, with_floor.thoughts_per_number);
        self.line(&format!("\nThoughts per number: {without:.2} without the floor, {with:.2} with it."));
        let mut document = json!(with_floor);
        document["without_floor"] = json!(plain);
        self.document(&document);
    }

    fn document(&self, document: &Value) {
        if self.json {
            let _ = output::print(&text::json(document));
        }
    }

    fn agent_line(&self, place: usize, words: &str) {
        let name = format!("{:width$}", name(place), width = self.name_width);
        self.line(&format!("  {}  {words}", self.paint(colour(place), &name)));
    }

    fn paint(&self, style: Style, words: &str) -> String {
        if self.coloured { format!("{style}{words}{style:#}") } else { words.to_owned() }
    }

    /// The count goes on when nobody watches, so that the exit code still tells.
    fn line(&self, line: &str) {
        if self.is_watched {
            let _ = output::print(&format!("{line}\n"));
        }
    }
}

fn colour(place: usize) -> Style {
    COLOURS[place % COLOURS.len()].on_default()
}
