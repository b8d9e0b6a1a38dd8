//! Asking, the steps that move an ask, and looking asks up.

use crate::{
    Globals,
    commands::{
        RetryKey, one_of, outcome, seconds,
        speech::{Basis, RoomLine, exit_of, say, speak},
    },
    content::{Content, Remark, check_stdin_is_unused, free_text},
    failure::{Exit, Failure, Outcome},
    output,
    session::Session,
    sight::Sight,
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
        /// One of the ask's choices, if it has any. The text may then be left out
        #[arg(long, allow_hyphen_values = true, value_parser = free_text)]
        choice: Option<String>,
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
    /// End an ask of yours, in any state, or several with commas between them. An admin may end anyone's
    Close(Step),
    /// List asks, oldest first, or show one with its thread
    Asks {
        #[arg(conflicts_with_all = ["state", "room", "debtor", "creditor", "mine", "after", "limit"])]
        ask: Option<String>,
        /// Wait for its outcome, as `ask --wait` does
        #[arg(long, value_name = "SPAN", num_args = 0..=1, require_equals = true, value_parser = seconds, requires = "ask")]
        wait: Option<Option<f64>>,
        /// [default: pending, which is open, owed, or returned and not taken up]
        #[arg(long, value_parser = one_of::<AskFilter>(STATES))]
        state: Option<AskFilter>,
        #[command(flatten)]
        parties: Parties,
        /// Only in my own rooms
        #[arg(long)]
        mine: bool,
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
    /// Up to 8, of which an answer must pick one: `yes,no`, or the flag once for each
    #[arg(long, value_name = "A,B,...")]
    choices: Vec<String>,
    /// Ask in the thread of this message
    #[arg(long, value_name = "SEQ")]
    thread: Option<Seq>,
    /// An ask that this one closes and takes up: to ask again, to hand it on, or to give more time
    #[arg(long, value_name = "ASK")]
    follows: Option<String>,
    /// Keep the condition and the choices of the ask that this one follows
    #[arg(long, requires = "follows", conflicts_with_all = ["condition", "choices"])]
    same_condition: bool,
    /// Block until the outcome, or for this long, printing what is said in the thread. Ends early if you are asked back
    #[arg(long, value_name = "SPAN", num_args = 0..=1, require_equals = true, value_parser = seconds)]
    wait: Option<Option<f64>>,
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
            Command::Close(step) => step.close_each(globals).await,
            Command::Decline(step) => {
                step.run(globals, |ask, content, seen, key| Decline { ask, content, seen, key }).await
            }
            Command::Answer { ask, content, choice, files, seen, key } => {
                let is_bare_choice = choice.is_some() && !content.is_given();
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
                    let request = Answer { ask, content, choice, seen, attachments, ack: None, key: key.or_fresh() };
                    say(&session, place, request).await
                };
                if is_bare_choice {
                    check_stdin_is_unused()?;
                    return answer(String::new()).await;
                }
                content.deliver(answer).await
            }
            Command::Asks { ask: Some(ask), wait: Some(secs), .. } => {
                outcome::resume(&Session::open(globals)?, &ask, secs).await
            }
            Command::Asks { ask: Some(ask), .. } => show(&Session::open(globals)?, ask).await,
            Command::Asks { state, parties: Parties { room, debtor, creditor }, mine, after, limit, .. } => {
                let request = ListAsks { state, room, mine: mine.then_some(true), debtor, creditor, after, limit };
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
            mut choices,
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
                Ask { condition, choices, .. } = session.look_up(&GetAsk::new(earlier).snapshot(false)).await?;
            } else if let [list] = choices.as_slice() {
                choices = list.split([',', '，', '、']).map(Into::into).collect();
            }
            let place = RoomLine::in_room(&session, &room, thread).await?;
            let (seen, key) = (seen.or_remembered(&session, &place), key.or_fresh());
            let attachments = files.upload_to(&session, &room).await?;
            let question = PostAsk {
                attachments,
                choices: Some(choices).filter(|it| !it.is_empty()),
                ..PostAsk::new(room, content, deadline).wait(USUAL_WAIT_SECS)
            };
            let sent =
                speak(&session, place, PostAsk { to, condition, seen, thread, follows, key, ..question }).await?;
            Ok((session, sent))
        };
        let (session, sent) = content.deliver(post).await?;
        match (sent.asks.first(), wait) {
            (Some(ask), Some(secs)) => return outcome::after_asking(&session, ask, secs).await,
            (None, Some(_)) => output::note("Not waiting. Once it is posted: plenum asks ID --wait\n"),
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

    /// It goes on past one that is refused, and exits as the last that was not closed.
    async fn close_each(self, globals: &Globals) -> Outcome {
        if !self.ask.contains(',') {
            return self.run(globals, |ask, content, seen, key| Close { ask, content, seen, key }).await;
        }
        let key = self.key.or_fresh().unwrap_or_default();
        let close_all = async |content: Option<String>| {
            let (session, mut exit) = (Session::open(globals)?, Exit::Done);
            for ask in self.ask.split(',').map(str::trim).filter(|ask| !ask.is_empty()) {
                let request = Close { content: content.clone(), ..Close::new(ask).key(format!("{key}-{ask}")) };
                let close = async { say(&session, Basis::default().for_step(&session, ask).await?.0, request).await };
                exit = match close.await {
                    Ok(Exit::Done) => exit,
                    Ok(other) => other,
                    Err(failure) => {
                        let exit = failure.exit;
                        failure.advising("ask_id", ask, format!("{ask} was not closed.")).report(globals);
                        exit
                    }
                };
            }
            Ok(exit)
        };
        self.remark.deliver(close_all).await
    }
}

async fn show(session: &Session<'_>, ask: String) -> Outcome {
    let reply = session.call(&GetAsk::new(ask)).await?;
    session.show_words(&reply, text::ask, Sight::of_ask(&reply.typed)).await.map(|()| Exit::Done)
}
