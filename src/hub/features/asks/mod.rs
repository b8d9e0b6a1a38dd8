//! Showing asks: their facts, their snapshots, and what each viewer can do about them.

pub mod asking;
pub mod sql;
mod verdicts;

use crate::{
    features::{
        asks::sql::{AskQuery, StoredAsk, Viewer},
        messages::{
            missed::excerpts,
            vouch::{Purpose, Shows, vouch},
        },
    },
    ledger::Window,
    pipeline::{
        Call,
        call::{cut_to, page_size},
    },
    rules::{Act, IdKind, RoomId, ask_not_found, limits::CONTENT_BYTES},
    wire::*,
    writing::excerpt,
};

const DEFAULT_LISTED: i64 = 50;
const MAX_LISTED: i64 = 500;
/// How much of its question an ask carries, unless it is asked for alone.
pub(crate) const QUESTION_BYTES: usize = 1000;
const SNAPSHOT_EVENTS: usize = 20;
const SNAPSHOT_TEXT_BYTES: usize = 8 * 1024;
const ASK_AGAIN: &str = "ask_again";

pub async fn list(call: Call, request: ListAsks) -> Result<Asks, Refusal> {
    let limit = page_size(request.limit, DEFAULT_LISTED, MAX_LISTED)?;
    let mut query =
        AskQuery { state: request.state.unwrap_or_default(), limit: limit + 1, ..query(&call, QUESTION_BYTES) };
    query.only_own_rooms = request.mine == Some(true);
    if let Some(name) = &request.debtor {
        query.debtor = Some(call.person(name).await?.id);
    }
    if let Some(name) = &request.creditor {
        query.creditor = Some(call.person(name).await?.id);
    }
    if let Some(room) = &request.room {
        let room = call.room(room).await?;
        if !matches!(query.viewer, Viewer::Overseer) {
            call.consult(&room, Act::Peek).await?;
        }
        query.room = Some(room.name.id);
    }
    if let Some(cursor) = &request.after {
        let not_a_cursor = || Code::BadInput.because("`after` must be as the `more` action of the last page gives it.");
        query.after = Some(read_cursor(cursor).ok_or_else(not_a_cursor)?);
    }
    let mut stored = call.hub.ledger.asks(query).await?;
    let more = cut_to(&mut stored, limit);
    let next =
        stored.last().filter(|_| more).map(|last| Action::new("more", "The next page", &request.after(cursor(last))));
    Ok(Asks {
        asks: stored.iter().map(|stored| show(stored, QUESTION_BYTES)).collect(),
        more,
        actions: Vec::from_iter(next),
    })
}

/// It carries its own place in the order, so paging goes on when its ask has been closed meanwhile.
fn cursor(last: &StoredAsk) -> String {
    format!("{}.{}", IdKind::Ask.id(last.room, last.ask.number), last.ask.asked_at.unix_millis())
}

fn read_cursor(cursor: &str) -> Option<(Time, RoomId, i64)> {
    let (id, millis) = cursor.split_once('.')?;
    let (room, number) = IdKind::Ask.parse(id)?;
    let millis = millis.parse().ok().filter(|millis| (0..=Time::now().unix_millis() * 2).contains(millis))?;
    Some((Time::from_unix_millis(millis), room, number))
}

pub async fn get(call: Call, request: GetAsk) -> Result<Ask, Refusal> {
    let id = IdKind::Ask.parse(&request.ask).ok_or_else(ask_not_found)?;
    let stored = by_ids(&call, vec![id], CONTENT_BYTES).await?.pop().ok_or_else(ask_not_found)?;
    let mut ask = show(&stored, CONTENT_BYTES);
    if stored.content.is_some() && request.snapshot != Some(false) {
        let snapshot = snapshot(&call, &stored, CONTENT_BYTES).await?;
        ask.actions.clone_from(&snapshot.actions);
        ask.snapshot = Some(snapshot);
    }
    Ok(ask)
}

pub(crate) fn query(call: &Call, text_bytes: usize) -> AskQuery {
    // One character more than can be kept shows whether there was more.
    AskQuery { viewer: call.viewer(), state: AskFilter::All, text_chars: text_bytes as i32 + 1, ..AskQuery::default() }
}

/// Those that the caller may see.
pub(crate) async fn by_ids(call: &Call, ids: Vec<(RoomId, i64)>, text_bytes: usize) -> Result<Vec<StoredAsk>, Refusal> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    call.hub.ledger.asks(AskQuery { limit: ids.len() as i64, ids: Some(ids), ..query(call, text_bytes) }).await
}

pub(crate) fn show(stored: &StoredAsk, max_bytes: usize) -> Ask {
    let reply_bytes = max_bytes.min(QUESTION_BYTES);
    let ask = Ask {
        corrected: stored.corrected,
        choices: stored.choices.clone().unwrap_or_default(),
        choice: stored.choice.clone(),
        reply: stored.reply.as_deref().map(|reply| excerpt(reply, reply_bytes)),
        reply_corrected: stored.reply_corrected,
        reply_retracted: stored.reply_retracted,
        ..stored.ask.show(stored.room, &stored.room_name)
    };
    with_text(ask, stored.content.as_deref(), stored.condition.clone(), max_bytes)
}

pub(crate) fn with_text(ask: Ask, question: Option<&str>, condition: Option<String>, max_bytes: usize) -> Ask {
    let cut = question.is_some_and(|question| question.len() > max_bytes);
    Ask { content: question.map(|question| excerpt(question, max_bytes)), cut, condition, ..ask }
}

/// The caller must be one who may read the ask's room.
pub(crate) async fn snapshot(call: &Call, stored: &StoredAsk, question_bytes: usize) -> Result<Box<Snapshot>, Refusal> {
    let ask = show(stored, question_bytes);
    let room = call.room_of(stored.room, ask_not_found).await?;
    let look = call.consult(&room, Act::Look { thread: ask.thread }).await?;
    // The actions vouch for the thread, so for an ask made inside one it starts with what came before.
    let after = if ask.thread == ask.seq { ask.seq } else { 0 };
    let window = Window {
        line: Some(ask.thread),
        keep_newest: true,
        max_events: SNAPSHOT_EVENTS,
        max_bytes: usize::MAX,
        excerpt_bytes: Some(SNAPSHOT_TEXT_BYTES),
        ..Window::new(after, look.head)
    };
    let slice = room.handle.events(&window).await?;
    let thread = excerpts(slice.entries.iter().map(|entry| entry.event.clone()).collect(), SNAPSHOT_TEXT_BYTES);
    let shows = Shows {
        events: &thread,
        line: Some(ask.thread),
        start: thread.first().filter(|_| slice.more).map_or(0, |first| first.seq - 1),
        version: thread.last().map_or(ask.seq, |event| event.seq),
        after: 0,
        purpose: Purpose::Latest,
    };
    let vouched = vouch(call, &room, look.reader.as_ref(), shows).await?;
    let seen = vouched.version;
    let mut actions = call.who.as_ref().map_or_else(Vec::new, |me| steps(stored, &ask, &me.name, seen).collect());
    actions.extend(vouched.read_missed);
    if ask.cut || slice.more || thread.iter().any(|event| event.cut) {
        actions.push(Action::new("read", "Read the whole thread", &Read::new(&ask.room).thread(ask.thread).after(0)));
    }
    Ok(Box::new(Snapshot {
        thread_count: room.handle.count(&window, &slice).await?,
        thread,
        missed: vouched.missed,
        corrected: ask.corrected,
        question: ask.content.unwrap_or_default(),
        condition: ask.condition,
        debtor: ask.debtor,
        acked: stored.acked,
        state: ask.state,
        deadline: ask.deadline,
        actions,
    }))
}

pub(crate) fn open_action(id: &str) -> Action {
    Action::new("show", "Show it whole, with its thread", &GetAsk::new(id))
}

pub(crate) fn claim(id: &str, seen: Option<Seq>) -> Action {
    Action::new("claim", "Take it on", &Claim { seen, ..Claim::new(id) })
}

/// [`choices`], for a reply that shows the ask's thread up to `seen`.
pub(crate) fn steps(stored: &StoredAsk, ask: &Ask, me: &str, seen: Seq) -> impl Iterator<Item = Action> {
    choices(ask, me, Some(seen)).into_iter().filter(|action| action.name != ASK_AGAIN || !stored.debtor_left)
}

/// The steps open to `me`. `seen` is how far the same reply shows the ask's thread, if it does.
pub(crate) fn choices(ask: &Ask, me: &str, seen: Option<Seq>) -> Vec<Action> {
    let id = &ask.id;
    let answers = |about: &str| {
        let answer = Answer { seen, ..Answer::new(id, "") };
        match ask.choices.as_slice() {
            [] => vec![Action::new("answer", format!("{about}: add `content`"), &answer)],
            choices => choices.iter().map(|it| Action::new("answer", about, &answer.clone().choice(it))).collect(),
        }
    };
    let again = |name, about, to: Option<Vec<String>>| {
        let span_secs = ((ask.deadline.unix_millis() - ask.asked_at.unix_millis()) as f64 / 1000.0).ceil();
        let request = PostAsk::new(&ask.room, "", format!("{span_secs}s")).follows(id).thread(ask.thread);
        let is_same_question = ask.state != AskState::Answered;
        let choices = Some(ask.choices.clone()).filter(|choices| is_same_question && !choices.is_empty());
        let condition = ask.condition.clone().filter(|_| is_same_question);
        Action::new(name, about, &PostAsk { to, seen, condition, choices, ..request })
    };
    let (owes, debtor) = (ask.debtor.as_deref() == Some(me), ask.debtor.clone().map(|debtor| vec![debtor]));
    let mut actions = if seen.is_none() { vec![open_action(id)] } else { Vec::new() };
    match ask.state {
        AskState::Closed => {}
        AskState::Answered if ask.creditor == me => {
            actions.extend(seen.map(|_| again(ASK_AGAIN, "Only if you need more: add `content`", debtor)));
        }
        state if ask.creditor == me => {
            if seen.is_some() && state.is_returned() {
                actions.extend(debtor.map(|to| again(ASK_AGAIN, "Ask them again: add `content`", Some(to))));
                actions.push(again("ask_room", "Ask whoever will claim it: add `content`", None));
            } else if seen.is_some() {
                actions.push(again("renew", "Give more time, or with another `to` hand it on: add `content`", debtor));
            }
            actions.push(Action::new("close", "End it; `content` may give the conclusion", &Close::new(id)));
        }
        AskState::Open => actions.extend([claim(id, seen)].into_iter().chain(answers("Answer at once"))),
        AskState::Owed if owes => actions.extend(answers("Answer").into_iter().chain([
            Action::new("decline", "You will not", &Decline::new(id)),
            Action::new("fail", "You tried and cannot", &Fail::new(id)),
        ])),
        AskState::Expired if owes => actions.extend(answers("Answer late")),
        _ => {}
    }
    if let Some(seen) = seen.filter(|_| ask.state.is_running() && (owes || ask.creditor == me)) {
        let reply = SendMessage::new(&ask.room, "").thread(ask.thread).seen(seen);
        actions.push(Action::new("send", "Talk in its thread: add `content`", &reply));
    }
    actions
}
