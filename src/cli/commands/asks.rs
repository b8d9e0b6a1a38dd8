//! Asking, the steps that move an ask, and looking asks up.

use crate::{
    Globals,
    commands::{
        RetryKey, one_of, outcome,
        speech::{Basis, RoomLine, exit_of, say, speak},
    },
    content::{Content, Remark, free_text},
    failure::{Exit, Failure, Outcome},
    output,
    seen::set_seen,
    session::Session,
    text,
    wire::*,
};

const STATES: &[&str] = &["pending", "all", "open", "owed", "answered", "declined", "failed", "expired", "closed"];
const DEADLINE_FORMS: &str =
    "90s, 10m, 1h30m, '2 days', a number of seconds, or RFC 3339 with an offset (2030-01-31T17:00:00Z)";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Ask for an answer by a deadline, on the record. If none comes, the ball returns to you. Held like a send
    Ask(Question),
    /// Take an open ask; the first to claim it owes the answer. On one that you owe, it only says "taken"
    Claim(Step),
    /// Answer an ask. Held if others spoke in its thread since you saw it
    Answer {
        ask: String,
        #[command(flatten)]
        content: Content,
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
    /// Say that you will not answer an ask that you owe. The ball returns to the asker
    Decline(Step),
    /// Say that you tried and cannot answer an ask that you owe. The ball returns to the asker
    Fail(Step),
    /// End an ask of yours, in any state. A room's admin may end anyone's
    Close(Step),
    /// List asks, oldest first, or show one with its thread
    Asks {
        #[arg(conflicts_with_all = ["state", "room", "debtor", "creditor", "after", "limit"])]
        ask: Option<String>,
        /// Wait for its outcome, as `ask --wait` does
        #[arg(long, requires = "ask")]
        wait: bool,
        /// [default: pending, which is open, owed, or returned and not taken up]
        #[arg(long, value_parser = one_of::<AskFilter>(STATES))]
        state: Option<AskFilter>,
        #[command(flatten)]
        parties: Parties,
        /// Where to go on from, as the last page gives it
        #[arg(long, value_name = "CURSOR")]
        after: Option<String>,
        /// At most 500 [default: 50]
        #[arg(long, value_name = "N")]
        limit: Option<i64>,
    },
}

#[derive(clap::Args)]
pub struct Parties {
    /// Only in this room
    #[arg(long)]
    pub room: Option<String>,
    /// Only what this participant was asked
    #[arg(long, value_name = "NAME")]
    pub debtor: Option<String>,
    /// Only what this participant asked
    #[arg(long, value_name = "NAME")]
    pub creditor: Option<String>,
}

#[derive(clap::Args)]
pub struct Question {
    room: String,
    #[command(flatten)]
    content: Content,
    // Not required of the parser, whose complaint would not show the forms.
    #[arg(long, allow_hyphen_values = true, help = format!("Required: {DEADLINE_FORMS}"))]
    deadline: Option<String>,
    /// Who owes the answer, each on their own [default: whoever claims it]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    to: Option<Vec<String>>,
    /// What counts as an answer
    #[arg(long, allow_hyphen_values = true, value_parser = free_text)]
    condition: Option<String>,
    /// Ask in the thread of this message
    #[arg(long, value_name = "SEQ")]
    thread: Option<Seq>,
    /// A returned or answered ask that this one takes up and closes
    #[arg(long, value_name = "ASK")]
    follows: Option<String>,
    /// Keep the condition of the ask that this one follows
    #[arg(long, requires = "follows", conflicts_with = "condition")]
    same_condition: bool,
    /// Block until the outcome, printing what is said in the thread. Ends early if you are asked back
    #[arg(long)]
    wait: bool,
    #[command(flatten)]
    files: super::attachments::Files,
    #[command(flatten)]
    seen: Basis,
    #[command(flatten)]
    key: RetryKey,
}

#[derive(clap::Args)]
pub struct Step {
    ask: String,
    #[command(flatten)]
    remark: Remark,
    #[command(flatten)]
    seen: Basis,
    #[command(flatten)]
    key: RetryKey,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        match self {
            Command::Ask(question) => question.run(globals).await,
            Command::Claim(step) => {
                step.run(globals, |ask, content, seen, key| Claim { ask, content, seen, key }).await
            }
            Command::Fail(step) => step.run(globals, |ask, content, seen, key| Fail { ask, content, seen, key }).await,
            Command::Close(step) => {
                step.run(globals, |ask, content, seen, key| Close { ask, content, seen, key }).await
            }
            Command::Decline(step) => {
                step.run(globals, |ask, content, seen, key| Decline { ask, content, seen, key }).await
            }
            Command::Answer { ask, content, ack, files, seen, key } => {
                let answer = async |content| {
                    let session = Session::open(globals)?;
                    let (place, seen) = seen.for_step(&session, &ask).await?;
                    let attachments = match files.is_empty() {
                        true => None,
                        false => {
                            files
                                .upload_to(&session, &session.look_up(&GetAsk::new(&ask).snapshot(false)).await?.room)
                                .await?
                        }
                    };
                    let request = Answer { ask, content, seen, attachments, ack, key: key.or_fresh() };
                    say(&session, place, request).await
                };
                content.deliver(answer).await
            }
            Command::Asks { ask: Some(ask), wait: true, .. } => outcome::resume(&Session::open(globals)?, &ask).await,
            Command::Asks { ask: Some(ask), .. } => show(&Session::open(globals)?, ask).await,
            Command::Asks { state, parties: Parties { room, debtor, creditor }, after, limit, .. } => {
                let request = ListAsks { state, room, debtor, creditor, after, limit };
                Session::open(globals)?.relay(request, text::asks).await
            }
        }
    }
}

impl Question {
    async fn run(self, globals: &Globals) -> Outcome {
        let Self {
            room,
            content,
            deadline,
            to,
            mut condition,
            thread,
            follows,
            same_condition,
            wait,
            files,
            seen,
            key,
        } = self;
        let post = async |content| {
            let deadline =
                deadline.ok_or_else(|| Failure::usage(format!("An ask needs --deadline: {DEADLINE_FORMS}.")))?;
            let session = Session::open(globals)?;
            if let Some(earlier) = follows.as_ref().filter(|_| same_condition) {
                condition = session.look_up(&GetAsk::new(earlier).snapshot(false)).await?.condition;
            }
            let place = RoomLine::in_room(&session, &room, thread).await?;
            let (seen, key) = (seen.or_remembered(&session, &place), key.or_fresh());
            let attachments = files.upload_to(&session, &room).await?;
            let question = PostAsk { attachments, ..PostAsk::new(room, content, deadline) };
            let sent =
                speak(&session, place, PostAsk { to, condition, seen, thread, follows, key, ..question }).await?;
            Ok((session, sent))
        };
        let (session, sent) = content.deliver(post).await?;
        match sent.asks.first() {
            Some(ask) if wait => return outcome::after_asking(&session, ask).await,
            None if wait => output::note("Not waiting. Once it is posted: plenum asks ID --wait\n"),
            _ => {}
        }
        Ok(exit_of(&sent))
    }
}

impl Step {
    async fn run<R: Request<Reply = Sent>>(
        self,
        globals: &Globals,
        request: fn(String, Option<String>, Option<Seq>, Option<String>) -> R,
    ) -> Outcome {
        let take = async |content| {
            let session = Session::open(globals)?;
            let (place, seen) = self.seen.for_step(&session, &self.ask).await?;
            say(&session, place, request(self.ask, content, seen, self.key.or_fresh())).await
        };
        self.remark.deliver(take).await
    }
}

async fn show(session: &Session<'_>, ask: String) -> Outcome {
    let (mut reply, memory) = (session.call(&GetAsk::new(ask)).await?, session.memory());
    if memory.is_some() {
        set_seen(&mut reply.typed.actions, None);
    }
    let ask = &reply.typed;
    if let (true, Some(memory), Some(snapshot)) = (session.show(&reply, text::ask)?, memory, &ask.snapshot) {
        let version = snapshot.thread.iter().chain(&snapshot.missed).map(|event| event.seq).fold(ask.seq, Seq::max);
        memory.revise(&ask.room, |seen| seen.advance(Some(ask.thread), version));
    }
    Ok(Exit::Done)
}
