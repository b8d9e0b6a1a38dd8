//! `plenum export`. It remembers no version, as an archive is not read by whoever makes it.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    Globals,
    failure::{Exit, Outcome},
    output, retry,
    session::Session,
    text,
    wire::{Event, Read, Seq},
    writing::counted,
};

const PAGE_EVENTS: i64 = 500;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    room: String,
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    /// Write to this file, replacing it [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Jsonl,
    #[value(alias = "md")]
    Markdown,
}

/// A page whose events keep the fields and kinds that this release does not know.
#[derive(Deserialize)]
struct RawPage {
    events: Vec<Value>,
    version: Seq,
    more: bool,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        // It ends where the log ended at the start, or it might never catch up with a busy room.
        let latest = session.call(&Read::new(&self.room).limit(1).history(true)).await?.typed;
        let Some(path) = &self.output else {
            return self.stream(&session, &latest.room, latest.version, |part, _| output::print(part)).await;
        };
        let cannot_write = || format!("Cannot write {}", path.display());
        let mut file = File::create(path).with_context(cannot_write)?;
        let progress = ProgressBar::new(latest.version.unsigned_abs());
        let mut written = 0;
        let write = |part: &str, page: &RawPage| {
            file.write_all(part.as_bytes()).with_context(cannot_write)?;
            progress.set_position(page.version.unsigned_abs());
            written += page.events.len() as i64;
            Ok(true)
        };
        let outcome = self.stream(&session, &latest.room, latest.version, write).await;
        progress.finish_and_clear();
        let path = path.display().to_string();
        outcome.map_err(|failure| failure.advising("incomplete_file", &path, format!("{path} is incomplete.")))?;
        output::note(&(text::visible(&format!("Wrote {} to {path}", counted(written, "event"))) + "\n"));
        Ok(Exit::Done)
    }

    /// `write` takes each page's text with the page, and gives false if nobody reads any more.
    async fn stream(
        &self,
        session: &Session<'_>,
        room: &str,
        last: Seq,
        mut write: impl FnMut(&str, &RawPage) -> Outcome<bool>,
    ) -> Outcome {
        let mut request = Read::new(room).after(0).before(last + 1).limit(PAGE_EVENTS);
        request.history = Some(self.format == Format::Jsonl);
        let mut part = if self.format == Format::Markdown { text::markdown_title(room) } else { String::new() };
        loop {
            let page = retry::briefly(async || session.client.call_as::<RawPage, _>(&request).await).await;
            let page = page.map_err(|error| session.explain(error))?;
            for event in &page.events {
                part += &match self.format {
                    Format::Jsonl => text::json(event),
                    Format::Markdown => {
                        text::markdown_event(&Event::deserialize(event).context("Cannot read an event")?)
                    }
                };
            }
            if !write(&std::mem::take(&mut part), &page)? || !page.more {
                return Ok(Exit::Done);
            }
            request.after = Some(page.version);
        }
    }
}
