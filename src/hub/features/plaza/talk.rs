//! Reading a room of any kind, and replying in it.

use super::{Reply, friends, mail, send_key};
use crate::{
    features::{
        asks::{self, sql::AskQuery},
        messages::{
            send::{self, Saying},
            vouch::{Purpose, Shows, vouch},
        },
    },
    ledger::{Slice, Window},
    pipeline::{Call, call::Target},
    rules::{Act, Deadline, IdKind, Intent, MAIN_LINE, Move, Outcome, Question, Utterance, ask_not_found, sealed},
    wire::{plaza::*, *},
};

const SHOWN_MESSAGES: usize = 50;
const SHOWN_BYTES: usize = 16 * 1024;
const SHOWN_ASKS: i64 = 10;

pub fn read_request(room: &str) -> NextRequest {
    match RoomKind::of(room) {
        RoomKind::Post => body(&CommunityRead::new(room)),
        _ => body(&Open::new(room)),
    }
}

pub fn message(event: &Event) -> ShownMessage {
    let text =
        if event.sealed && !event.retracted { sealed::NOTICE } else { event.content.as_deref().unwrap_or_default() };
    ShownMessage { event: TerseEvent(Event { content: None, ..event.clone() }), text: text.into() }
}

/// Without the amendments of what is shown as it stands anyway, which is all after `from`.
pub fn messages(events: &[Event], from: Seq) -> Vec<ShownMessage> {
    let is_in_place = |event: &Event| event.kind.is_amendment() && event.of > Some(from);
    events.iter().filter(|event| !is_in_place(event)).map(message).collect()
}

/// A page of what anyone said.
pub async fn speech(room: &Target, after: Seq, through: Seq, keep_newest: bool) -> Result<Slice, Refusal> {
    let (max_events, max_bytes) = (SHOWN_MESSAGES, SHOWN_BYTES);
    // No participant has the id 0.
    let window = Window { speech_not_by: Some(0), keep_newest, max_events, max_bytes, ..Window::new(after, through) };
    room.handle.events(&window).await
}

/// The room as one sees it who may read it, or who is invited and may not yet.
async fn glance(call: &Call, room: &Target) -> Result<Outcome, Refusal> {
    match call.consult(room, Act::Look { thread: MAIN_LINE }).await {
        Err(refusal) if refusal.is(Code::NotAMember) => Some(call.consult(room, Act::Peek).await?)
            .filter(|it| it.standing == Some(Standing::Invited))
            .ok_or(refusal),
        looked => looked,
    }
}

pub async fn open(call: Call, request: Open) -> Reply<Opened> {
    let room = call.room(&request.connection_id).await?;
    let (name, kind) = (&room.name.name, room.name.kind());
    let glance = glance(&call, &room).await?;
    if glance.standing == Some(Standing::Invited) && !kind.is_contact() {
        let title = call.hub.ledger.topic(room.name.id).await?;
        let decisions = decisions(|decision| body(&GroupRespond::new(name, decision)));
        let invitation = GroupInvitation { state: OpenedState::Invitation, group_id: name.clone(), title, decisions };
        return Ok(Opened::GroupInvitation(Box::new(invitation)));
    }
    let head = glance.head;
    let through = request.before.map_or(head, |before| head.min(before - 1));
    let slice = speech(&room, 0, through, true).await?;
    let earliest = slice.entries.first().map(|entry| entry.event.seq).filter(|_| slice.more);
    let events = Vec::from_iter(slice.entries.iter().map(|entry| entry.event.clone()));
    let start = earliest.map_or(0, |seq| seq - 1);
    let messages = messages(&events, start);

    let mut state = OpenedState::Context;
    let mut may_speak = !glance.archived && (glance.standing == Some(Standing::Member) || kind == RoomKind::Post);
    let heading = if kind.is_contact() {
        call.hub.ledger.note_delivered(room.name.id, call.me()?.id, through).await?;
        let contact = friends::contact_in(&call, &room).await?;
        may_speak = contact.both_are_members();
        if [contact.standing, contact.their_standing].contains(&Standing::Invited) {
            state = OpenedState::Invitation;
        } else if !may_speak {
            state = OpenedState::Closed;
        }
        RoomHeading::Contact(Box::new(friends::contact(&contact)))
    } else {
        RoomHeading::Other { connection_id: name.clone(), title: call.hub.ledger.topic(room.name.id).await? }
    };
    let mut opened = OpenedRoom {
        state,
        heading,
        end_to_end_encrypted: slice.entries.last().is_some_and(|entry| entry.event.sealed),
        messages,
        earlier_request: earliest.map(|seq| body(&Open::new(name).before(seq))),
        missed: Vec::new(),
        reply: None,
    };
    if may_speak && through == head {
        let shows = Shows { events: &events, line: None, start, version: head, after: 0, purpose: Purpose::Latest };
        opened.missed = missed(&call, &room, &glance, shows).await?;
        let ways = ways_to_reply(&call, &room, head).await?;
        opened.reply = Some(match opened.end_to_end_encrypted {
            true => RoomReply::AfterCiphertext { unencrypted_reply_request: ways.reply_request, asks: ways.asks },
            false => RoomReply::Usual(ways),
        });
    }
    Ok(Opened::Room(Box::new(opened)))
}

/// What else must be seen by one who gets a send key with these events.
pub(crate) async fn missed(call: &Call, room: &Target, look: &Outcome, shows: Shows<'_>) -> Reply<Vec<ShownMessage>> {
    Ok(vouch(call, room, look.reader.as_ref(), shows).await?.missed.iter().map(message).collect())
}

pub fn decisions(decide: impl Fn(Decision) -> NextRequest) -> Decisions {
    Decisions { accept_request: decide(Decision::Accept), decline_request: decide(Decision::Decline) }
}

/// For someone who has been shown the room up to `version`. If they owe an answer there, the reply gives it.
pub async fn ways_to_reply(call: &Call, room: &Target, version: Seq) -> Reply<WaysToReply> {
    let (me, key) = (call.me()?, send_key::make(call, room, version)?);
    let query =
        AskQuery { room: Some(room.name.id), state: AskFilter::Pending, limit: SHOWN_ASKS, ..asks::query(call, 200) };
    let mut pending = Vec::from_iter(call.hub.ledger.asks(query).await?.iter().map(|stored| asks::show(stored, 200)));
    pending.retain(|ask| ask.seq <= version);
    for ask in &mut pending {
        ask.actions = asks::choices(ask, &me.name, Some(version));
    }
    // One that has choices is answered by its own actions.
    let owed = pending
        .iter()
        .filter(|ask| ask.choices.is_empty())
        .find(|ask| ask.state == AskState::Owed && ask.debtor.as_ref() == Some(&me.name));
    let reply = Speak { answers: owed.map(|ask| ask.id.clone()), ..Speak::new(&key, "") };
    Ok(WaysToReply { send_key: key.clone(), context_id: key, reply_request: body(&reply), asks: pending })
}

pub async fn send(call: Call, request: Speak) -> Reply<SendReport> {
    let (room, seen) = send_key::read(&call, &request.send_key).await?;
    let intent = match (&request.answers, &request.deadline) {
        (Some(_), Some(_)) => Err(Code::BadInput.because("A message `answers` or has a `deadline`, not both.")),
        (Some(id), None) => {
            let ask = IdKind::Ask.parse(id).filter(|(in_room, _)| *in_room == room.name.id);
            ask.map(|(_, number)| Intent::Step(Move::Answer, number)).ok_or_else(ask_not_found)
        }
        (None, deadline) => intent(&call, &room, deadline.as_deref()).await,
    };
    match intent {
        Ok(intent) => say(call, &room, seen, request.content, intent, request.key).await,
        Err(refusal) => call.consult(&room, Act::Peek).await.and(Err(refusal)),
    }
}

/// A message, or with a deadline an ask: of the other in a room for two, else of anyone.
pub async fn intent(call: &Call, room: &Target, deadline: Option<&str>) -> Result<Intent, Refusal> {
    let Some(deadline) = deadline else { return Ok(Intent::Message) };
    let deadline = Deadline::parse("deadline", deadline)?;
    let to = match room.name.other(call.me()?.id) {
        Some(other) => vec![call.hub.ledger.name_of(other).await?],
        None => Vec::new(),
    };
    Ok(Intent::Ask(Question { to, ..Question::due(deadline) }))
}

pub async fn say(
    mut call: Call,
    room: &Target,
    seen: Seq,
    content: String,
    intent: Intent,
    key: Option<String>,
) -> Reply<SendReport> {
    if room.name.kind() == RoomKind::Post {
        call.me()?.check_commission(Time::now())?;
        call.command(room, None, Act::Join).await?;
    }
    let deadline = match &intent {
        Intent::Ask(Question { deadline: Deadline::InMillis(millis), .. }) => {
            Some(format!("{}s", *millis as f64 / 1e3))
        }
        Intent::Ask(Question { deadline: Deadline::At(time), .. }) => Some(time.to_string()),
        _ => None,
    };
    let said = Utterance { content: Some(content), intent, ..Utterance::default() };
    let saying = Saying { said, thread: None, seen: Some(seen), key, wait: None };
    let sent = send::say(call.again(), room, saying).await.map_err(|mut refusal| {
        if !refusal.is(Code::HistoryLost) {
            return refusal;
        }
        refusal.detail = "The hub was restored from a backup since that send key was given. Nothing was sent.".into();
        refusal.then(read_request(&room.name.name))
    })?;
    report(&call, room, seen, sent, deadline)
}

/// `deadline` is that of an ask, which is still an ask when it is written again after a hold.
fn report(call: &Call, room: &Target, seen: Seq, sent: Sent, deadline: Option<String>) -> Reply<SendReport> {
    let name = &room.name.name;
    // A hold in a thread vouches for that thread alone, and a key stands for the whole room.
    let version = sent.version.filter(|_| sent.version_thread.is_none_or(|line| line == MAIN_LINE));
    let key =
        version.or(sent.event.as_ref().map(|_| seen)).map(|version| send_key::make(call, room, version)).transpose()?;
    // After ciphertext, a reply in plain text must be asked for by its own name, which `open` gives.
    let key = key.filter(|_| !sent.missed.last().is_some_and(|event| event.sealed));
    let is_held = sent.status == SendStatus::Held;
    let reply = key.as_ref().map(|key| Speak { deadline: deadline.filter(|_| is_held), ..Speak::new(key, "") });
    Ok(SendReport {
        status: sent.status,
        connection_id: name.clone(),
        seq: sent.event.as_ref().map(|event| event.seq),
        for_owner: sent.event.and_then(|event| event.for_owner),
        ask: sent.ask.or(sent.asks.into_iter().next()),
        unresolved: sent.unresolved,
        reason: sent.reason,
        summary: sent.summary,
        draft: sent.draft,
        missed: is_held.then(|| sent.missed.iter().map(message).collect()),
        missed_count: sent.missed_count,
        actions: is_held.then_some(sent.actions),
        send_key: key,
        reply_request: reply.as_ref().map(body),
        next_request: if is_held { read_request(name) } else { mail::wait_request(Some(name)) },
    })
}
