//! A line of state for each thing that `up` runs, with their logs scrolling above. Off a terminal, each change is a line.

use std::{
    cell::{Cell, RefCell},
    io::IsTerminal,
};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{output, text};

pub struct Board {
    screen: MultiProgress,
    lines: RefCell<Vec<(String, ProgressBar)>>,
    is_live: Cell<bool>,
}

impl Board {
    pub fn new() -> Self {
        let screen = MultiProgress::with_draw_target(ProgressDrawTarget::hidden());
        Self { screen, lines: RefCell::default(), is_live: Cell::new(false) }
    }

    /// Not before the last question has been answered, as it redraws the bottom of the terminal.
    pub fn go_live(&self) {
        if std::io::stdout().is_terminal() {
            self.screen.set_draw_target(ProgressDrawTarget::stdout());
            self.is_live.set(!self.screen.is_hidden());
        }
    }

    pub fn show(&self, name: &str, state: &str) {
        let (mut lines, state) = (self.lines.borrow_mut(), text::visible(state));
        let place = lines.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            let style = ProgressStyle::with_template("{prefix:12.bold} {wide_msg}").expect("the template is sound");
            let line = self.screen.add(ProgressBar::no_length()).with_style(style).with_prefix(name.to_owned());
            lines.push((name.to_owned(), line));
            lines.len() - 1
        });
        let line = &lines[place].1;
        if line.message() != state && !self.is_live.get() {
            self.log(&format!("{name}: {state}"));
        }
        line.set_message(state);
    }

    pub fn log(&self, line: &str) {
        let _ = self.screen.suspend(|| output::print(&(text::visible(line) + "\n")));
    }
}
