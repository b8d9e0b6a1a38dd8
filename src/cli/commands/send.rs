//! Sending, and the four ways on from a hold.

use crate::{
    Globals,
    commands::{
        RetryKey, seconds,
        speech::{Basis, RoomLine, say},
    },
    content::{Content, check_stdin_is_unused},
    failure::Outcome,
    session::Session,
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
        #[command(flatten)]
        files: super::attachments::Files,
        #[command(flatten)]
        turn: TurnWait,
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
        turn: TurnWait,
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
        turn: TurnWait,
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
pub struct TurnWait {
    /// If it is held, wait this long for your turn
    #[arg(long, value_name = "SPAN", value_parser = seconds, default_value_t = USUAL_WAIT_SECS)]
    wait: f64,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Send { room, content, thread, files, turn, seen, key } => {
                let send = async |content| {
                    let session = Session::open(globals)?;
                    let place = RoomLine::in_room(&session, &room, thread).await?;
                    let attachments = files.upload_to(&session, &room).await?;
                    let seen = seen.or_remembered(&session, &place);
                    say(
                        &session,
                        place,
                        SendMessage {
                            room,
                            content,
                            seen,
                            thread,
                            attachments,
                            wait: Some(turn.wait),
                            ack: None,
                            key: key.or_fresh(),
                        },
                    )
                    .await
                };
                content.deliver(send).await
            }
            Command::DraftRevise { draft, content, turn, seen, key } => {
                let revise = async |content| {
                    let session = Session::open(globals)?;
                    let place = RoomLine::of_draft(&session, &draft).await?;
                    let seen = seen.or_remembered(&session, &place);
                    say(
                        &session,
                        place,
                        DraftRevise { draft, content, seen, wait: Some(turn.wait), key: key.or_fresh() },
                    )
                    .await
                };
                content.deliver(revise).await
            }
            Command::DraftSend { draft, turn, seen, key } => {
                check_stdin_is_unused()?;
                let session = Session::open(globals)?;
                let place = RoomLine::of_draft(&session, &draft).await?;
                let seen = seen.or_remembered(&session, &place);
                say(&session, place, DraftSend { draft, seen, wait: Some(turn.wait), key: key.or_fresh() }).await
            }
            // Neither of these two shows anything of the room, so there is nothing to remember.
            Command::DraftForce { draft, key } => {
                check_stdin_is_unused()?;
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
