//! `plenum read`, and what a page counts as having shown.

use super::{seconds, speech::is_speech};
use crate::{
    cli::{
        Globals, command_line,
        failure::{Exit, Outcome},
        output,
        seen::{MAIN_LINE, Memory, line_of, set_seen},
        session::Session,
    },
    text,
    wire::{Page, Read, Request, Route, Seq},
};

/// A hold shows this many of the newest messages, and then lets the sender go on.
const EVENTS_IN_A_HOLD: i64 = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    room: String,
    /// Events after this seq [default: the latest]
    #[arg(long, value_name = "SEQ")]
    after: Option<Seq>,
    /// Events before this seq, to page back
    #[arg(long, value_name = "SEQ")]
    before: Option<Seq>,
    /// Only the thread of this message; 0 for only the main line
    #[arg(long, value_name = "SEQ")]
    thread: Option<Seq>,
    /// At most 500 [default: 50]
    #[arg(long, value_name = "N")]
    limit: Option<i64>,
    /// Wait this long if there is nothing yet after --after
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    wait: Option<f64>,
}

impl Options {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let Self { room, after, before, thread, limit, wait } = self;
        let request = Read { room, after, before, thread, limit, wait, html: None };
        let session = Session::open(globals)?;
        let (mut reply, memory) = (session.call(&request).await?, session.memory());
        if memory.is_some() {
            // A pasted `--seen` would override what is remembered, which knows of skipped speech.
            set_seen(&mut reply.typed.actions, None);
        }
        if let (true, Some(memory)) = (session.show(&reply, text::page)?, memory) {
            remember(&session, &memory, &request, &reply.typed).await;
        }
        Ok(if wait.is_some() && reply.typed.events.is_empty() { Exit::NothingCame } else { Exit::Done })
    }
}

async fn remember(session: &Session<'_>, memory: &Memory, request: &Read, page: &Page) {
    let line = page.version_thread.unwrap_or(MAIN_LINE);
    let earlier_left_out = page.events.first().filter(|_| page.more).map(|first| first.seq - 1);
    let start = request.after.or(earlier_left_out).unwrap_or(0);
    let skipped = skipped_lines(session, memory, page, start).await;
    let skips = |line: Seq| skipped.as_ref().is_none_or(|lines| lines.contains(&line));
    // Holding someone who has just read the newest of a line would only show them less of the same.
    let caught_up = request.after.or(request.before).is_none()
        && request.limit.is_none_or(|limit| limit >= EVENTS_IN_A_HOLD)
        && page.events.iter().any(|event| event.content.is_some() && line_of(event) == line);
    let mut counted_to = page.version;
    memory.revise(&page.room, |seen| {
        seen.add_page(page, if skipped.as_ref().is_some_and(Vec::is_empty) { 0 } else { start });
        if caught_up || !skips(line) {
            seen.advance(Some(line), page.version);
        }
        counted_to = seen.version(Some(line));
    });
    if counted_to < page.version && request.before.is_none() {
        let rest = Read { thread: page.version_thread, ..Read::new(&page.room).after(counted_to) };
        let command = text::visible(&command_line::write(session.globals, Read::NAME, Route::arguments(&rest)));
        output::note(&format!("This skipped what you have not read, so a send may be held. Read it: {command}\n"));
    }
}

/// The lines in which others' unseen speech lies before the page, or None if that cannot be told.
/// What a page skips is often only joins, or the reader's own messages.
async fn skipped_lines(session: &Session<'_>, memory: &Memory, page: &Page, start: Seq) -> Option<Vec<Seq>> {
    let (seen, thread) = (memory.recall(&page.room), page.version_thread);
    if seen.reaches(thread, start) {
        return Some(Vec::new());
    }
    let gap = Read { thread, ..Read::new(&page.room).after(seen.version(thread)).before(start + 1) };
    let gap = session.client.call(&gap).await.ok().filter(|gap| !gap.more)?;
    let unseen = gap.events.iter().filter(|event| {
        is_speech(event) && event.from != memory.name && event.seq > seen.version(Some(line_of(event)))
    });
    // A thread's page starts with its first message, which belongs to the main line.
    Some(unseen.map(line_of).filter(|&line| thread.is_none_or(|thread| thread == line)).collect())
}
