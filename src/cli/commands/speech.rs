//! What all commands that speak share: finding the line, its remembered version, and showing the outcome.

use uuid::Uuid;

use crate::{
    MAIN_LINE,
    commands::held::check_no_draft_is_lost,
    failure::{Exit, Outcome},
    names,
    seen::{Seen, line_of},
    session::{Reply, Session},
    sight::Sight,
    text,
    wire::*,
};

#[derive(Default, clap::Args)]
pub struct Basis {
    /// The version that you wrote against. A profile remembers it
    #[arg(long, value_name = "VERSION")]
    seen: Option<Seq>,
}

impl Basis {
    pub fn or_remembered(self, session: &Session, place: &RoomLine) -> Option<Seq> {
        self.seen.or_else(|| Some(session.memory()?.recall(&place.room).version(Some(place.line))))
    }

    pub async fn for_step(self, session: &Session<'_>, id: &str) -> Outcome<(RoomLine, Option<Seq>)> {
        let ask = session.look_up(&GetAsk::new(id).snapshot(false)).await?;
        let place = RoomLine { room: ask.room, line: ask.thread };
        let seen = self.or_remembered(session, &place);
        Ok((place, seen))
    }
}

/// A line as versions are remembered: by the room's name, and the thread's first message.
pub struct RoomLine {
    pub room: String,
    pub line: Seq,
}

impl RoomLine {
    pub async fn in_room(session: &Session<'_>, room: &str, thread: Option<Seq>) -> Outcome<Self> {
        let thread = thread.unwrap_or(MAIN_LINE);
        if session.memory().is_none() || (thread == MAIN_LINE && Uuid::try_parse(&names::key(room)).is_err()) {
            return Ok(Self { room: room.to_owned(), line: thread });
        }
        Self::as_the_hub_names_it(session, room, thread).await
    }

    pub async fn as_the_hub_names_it(session: &Session<'_>, room: &str, thread: Seq) -> Outcome<Self> {
        let page = session.look_up(&Read::new(room).thread(thread).before(1)).await?;
        Ok(Self { room: page.room, line: page.version_thread.unwrap_or(thread) })
    }

    pub async fn of_draft(session: &Session<'_>, id: &str) -> Outcome<Self> {
        let draft = session.look_up(&GetDraft::new(id)).await?;
        Ok(Self { room: draft.room, line: draft.thread.unwrap_or(MAIN_LINE) })
    }

    pub async fn of_event(session: &Session<'_>, room: &str, seq: Seq) -> Outcome<Self> {
        let page = session.look_up(&Read::new(room).before(seq.saturating_add(1)).limit(1).history(true)).await?;
        // The correction of an ask goes in its thread.
        let line = |event: &Event| if event.asks.is_empty() { line_of(event) } else { event.thread.unwrap_or(seq) };
        Ok(Self { line: page.events.first().map_or(MAIN_LINE, line), room: page.room })
    }

    /// Makes a call that carries this line's version.
    pub async fn call<R: Request>(&self, session: &Session<'_>, request: &R) -> Outcome<Reply<R::Reply>> {
        session.call(request).await.inspect_err(|failure| {
            // A hub that was restored from a backup has another log than the one remembered.
            let is_unknown = failure.problem.is(Code::VersionAhead) || failure.problem.is(Code::HistoryLost);
            if let (true, Some(memory)) = (is_unknown, session.memory()) {
                memory.revise(&self.room, |seen| *seen = Seen::default());
            }
        })
    }
}

pub async fn say(session: &Session<'_>, place: RoomLine, request: impl Request<Reply = Sent>) -> Outcome {
    Ok(exit_of(&speak(session, place, request).await?))
}

pub async fn speak(session: &Session<'_>, place: RoomLine, request: impl Request<Reply = Sent>) -> Outcome<Sent> {
    check_no_draft_is_lost(session, &place, &request).await?;
    let reply = place.call(session, &request).await?;
    let sent = &reply.typed;
    let line = sent.version_thread.or(sent.event.as_ref().map(line_of)).unwrap_or(place.line);
    let sight = sent.version.map(|version| Sight::new(&place.room, Some(line), version, &sent.missed));
    session.show_words(&reply, text::sent, sight).await?;
    Ok(reply.typed)
}

pub fn exit_of(sent: &Sent) -> Exit {
    match sent.status {
        SendStatus::Committed => Exit::Done,
        SendStatus::Held => Exit::Held,
        // A repeat, by its key, of a request whose draft has since been dropped.
        SendStatus::Discarded | SendStatus::Replaced => Exit::Failed,
    }
}
