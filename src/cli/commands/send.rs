//! Sending, and the four ways on from a hold.

use uuid::Uuid;

use super::RetryKey;
use crate::{
    cli::{
        Globals,
        content::Content,
        failure::{Exit, Outcome},
        seen::{MAIN_LINE, Seen, line_of},
        session::Session,
    },
    rules::names,
    text,
    wire::*,
};

#[derive(clap::Subcommand)]
#[command(rename_all = "snake_case")]
pub enum Command {
    /// Post a message. If others spoke in that line since you read it, it is held and you choose what to do
    Send {
        room: String,
        #[command(flatten)]
        content: Content,
        /// Reply in the thread of this message
        #[arg(long, value_name = "SEQ")]
        thread: Option<Seq>,
        /// An inbox receipt to ack as well
        #[arg(long, value_name = "RECEIPT")]
        ack: Option<String>,
        #[command(flatten)]
        files: super::attachments::Files,
        #[command(flatten)]
        seen: Basis,
        #[command(flatten)]
        key: RetryKey,
    },
    /// List my held drafts, or show one in any state
    Drafts {
        draft: Option<String>,
        /// How many to skip
        #[arg(long, value_name = "N", conflicts_with = "draft")]
        offset: Option<i64>,
    },
    /// Post new text in place of a held draft. It is checked again
    #[command(alias = "draft-revise")]
    DraftRevise {
        draft: String,
        #[command(flatten)]
        content: Content,
        #[command(flatten)]
        seen: Basis,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Post a held draft unchanged. It is checked again
    #[command(alias = "draft-send")]
    DraftSend {
        draft: String,
        #[command(flatten)]
        seen: Basis,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Post a held draft whatever has been said since. It is marked as forced
    #[command(alias = "draft-force")]
    DraftForce {
        draft: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Drop a held draft and stay silent
    #[command(alias = "draft-discard")]
    DraftDiscard {
        draft: String,
        #[command(flatten)]
        key: RetryKey,
    },
}

#[derive(clap::Args)]
pub struct Basis {
    /// The version that you wrote against [default: what this profile was last shown of the line]
    #[arg(long, value_name = "VERSION")]
    seen: Option<Seq>,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Send { room, content, thread, ack, files, seen, key } => {
                let send = async |content| {
                    let session = Session::open(globals)?;
                    let place = Place::in_room(&session, &room, thread).await?;
                    let attachments = files.upload_to(&session, &room).await?;
                    let seen = seen.or_remembered(&session, &place);
                    say(
                        &session,
                        place,
                        SendMessage { room, content, seen, thread, attachments, ack, key: key.or_fresh() },
                    )
                    .await
                };
                content.deliver(send).await
            }
            Command::DraftRevise { draft, content, seen, key } => {
                let revise = async |content| {
                    let session = Session::open(globals)?;
                    let place = Place::of_draft(&session, &draft).await?;
                    let seen = seen.or_remembered(&session, &place);
                    say(&session, place, DraftRevise { draft, content, seen, key: key.or_fresh() }).await
                };
                content.deliver(revise).await
            }
            Command::DraftSend { draft, seen, key } => {
                let session = Session::open(globals)?;
                let place = Place::of_draft(&session, &draft).await?;
                let seen = seen.or_remembered(&session, &place);
                say(&session, place, DraftSend { draft, seen, key: key.or_fresh() }).await
            }
            // Neither of these two shows anything of the room, so there is nothing to remember.
            Command::DraftForce { draft, key } => {
                Session::open(globals)?.relay(DraftForce { draft, key: key.or_fresh() }, text::sent).await
            }
            Command::DraftDiscard { draft, key } => {
                Session::open(globals)?.relay(DraftDiscard { draft, key: key.or_fresh() }, text::sent).await
            }
            Command::Drafts { draft, offset } => match draft {
                Some(draft) => Session::open(globals)?.relay(GetDraft { draft }, text::draft).await,
                None => Session::open(globals)?.relay(ListDrafts { offset }, text::drafts).await,
            },
        }
    }
}

impl Basis {
    fn or_remembered(self, session: &Session, place: &Place) -> Option<Seq> {
        self.seen.or_else(|| Some(session.memory()?.recall(&place.room).version(Some(place.line))))
    }
}

/// A line as versions are remembered: by the room's name, and the thread's first message.
struct Place {
    room: String,
    line: Seq,
}

impl Place {
    async fn in_room(session: &Session<'_>, room: &str, thread: Option<Seq>) -> Outcome<Self> {
        let thread = thread.unwrap_or(MAIN_LINE);
        if session.memory().is_none() || (thread == MAIN_LINE && Uuid::try_parse(&names::key(room)).is_err()) {
            return Ok(Self { room: room.to_owned(), line: thread });
        }
        let page = session.look_up(&Read::new(room).thread(thread).limit(1)).await?;
        Ok(Self { room: page.room, line: page.version_thread.unwrap_or(thread) })
    }

    async fn of_draft(session: &Session<'_>, id: &str) -> Outcome<Self> {
        let draft = session.look_up(&GetDraft::new(id)).await?;
        Ok(Self { room: draft.room, line: draft.thread.unwrap_or(MAIN_LINE) })
    }
}

async fn say(session: &Session<'_>, place: Place, request: impl Request<Reply = Sent>) -> Outcome {
    let memory = session.memory();
    let reply = session.call(&request).await.inspect_err(|failure| {
        // A hub that was restored from a backup has a shorter log than the one remembered.
        if let (true, Some(memory)) = (failure.problem.is(Code::VersionAhead), &memory) {
            memory.revise(&place.room, |seen| *seen = Seen::default());
        }
    })?;
    let sent = &reply.typed;
    if let (true, Some(memory), Some(version)) = (session.show(&reply, text::sent)?, memory, sent.version) {
        let line = sent.version_thread.or(sent.event.as_ref().map(line_of)).unwrap_or(place.line);
        memory.revise(&place.room, |seen| seen.advance(Some(line), version));
    }
    Ok(match sent.status {
        SendStatus::Committed => Exit::Done,
        SendStatus::Held => Exit::Held,
        // A repeat, by its key, of a request whose draft has since been dropped.
        SendStatus::Discarded | SendStatus::Replaced => Exit::Failed,
    })
}
