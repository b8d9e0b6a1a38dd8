//! Asking, and the steps that move an ask.

use super::verdicts;
use crate::{
    features::{
        attachments,
        messages::send::{self, Saying},
    },
    pipeline::Call,
    rules::{Deadline, IdKind, Intent, Move, Question, Utterance, ask_not_found},
    wire::*,
};

pub async fn ask(call: Call, request: PostAsk) -> Result<Sent, Refusal> {
    let deadline = Deadline::parse("deadline", &request.deadline)?;
    let choices = verdicts::read_choices(request.choices.unwrap_or_default())?;
    let follows = request.follows.map(|id| IdKind::Ask.parse(&id).ok_or_else(ask_not_found)).transpose()?;
    let room = call.room(&request.room).await?;
    // An ask of another room is unknown in this one. The rules say so, once they have checked permission.
    let follows = follows.map(|(in_room, number)| if in_room == room.name.id { number } else { 0 });
    let question =
        Question { to: request.to.unwrap_or_default(), deadline, condition: request.condition, follows, choices };
    let attachments = attachments::resolve(&call, &room, request.attachments).await?;
    let said = Utterance { content: Some(request.content), intent: Intent::Ask(question), attachments, choice: None };
    let saying = Saying { said, thread: request.thread, seen: request.seen, key: request.key, wait: request.wait };
    send::say(call, &room, saying).await
}

pub async fn answer(call: Call, request: Answer) -> Result<Sent, Refusal> {
    let mut saying = saying(Some(request.content).filter(|content| !content.is_empty()), request.seen, request.key);
    if let Some(choice) = &request.choice {
        let ask = IdKind::Ask.parse(&request.ask).ok_or_else(ask_not_found)?;
        saying.said.choice = Some(verdicts::pick(&call, ask, choice).await?);
    } else if saying.said.content.is_none() {
        return Err(Code::MissingField.because("`answer` needs `content` that is not blank, or a `choice`."));
    }
    take_step(call, Move::Answer, &request.ask, saying, request.attachments).await
}

macro_rules! plain_steps {
    ($($handler:ident: $step:ident,)*) => {$(
        pub async fn $handler(call: Call, request: $step) -> Result<Sent, Refusal> {
            take_step(call, Move::$step, &request.ask, saying(request.content, request.seen, request.key), None).await
        }
    )*};
}

plain_steps! {
    claim: Claim,
    decline: Decline,
    fail: Fail,
    close: Close,
}

fn saying(content: Option<String>, seen: Option<Seq>, key: Option<String>) -> Saying {
    Saying { said: Utterance { content, ..Utterance::default() }, thread: None, seen, key, wait: None }
}

async fn take_step(
    call: Call,
    step: Move,
    id: &str,
    mut saying: Saying,
    files: Option<Vec<String>>,
) -> Result<Sent, Refusal> {
    let (room, number) = IdKind::Ask.parse(id).ok_or_else(ask_not_found)?;
    let room = call.room_of(room, ask_not_found).await?;
    saying.said.intent = Intent::Step(step, number);
    saying.said.attachments = attachments::resolve(&call, &room, files).await?;
    send::say(call, &room, saying).await
}
