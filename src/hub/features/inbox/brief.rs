//! The brief: a participant's whole situation, cut to the size that it can take in.

use std::cmp::Reverse;

use serde::Serialize;

use super::sql::{
    brief::{BriefAsk, Concern},
    inbox::InboxQuery,
};
use crate::{
    features::{
        asks, inbox,
        next::{Found, backlog::Unheard},
        rooms::leases,
    },
    pipeline::Call,
    wire::*,
    writing::{excerpt, shorten},
};

const DEFAULT_BYTES: i64 = 12_000;
const MIN_BYTES: i64 = 1000;
const MAX_BYTES: i64 = 200_000;
const MAX_PER_LIST: i64 = 100;
const LAST_SAID: i64 = 5;
const UNREAD_PER_ROOM: usize = 20;
/// Every list may place this many before any places more, so that fifty debts cannot hide the rooms.
const FIRST_PER_LIST: usize = 3;

pub async fn brief(call: Call, request: GetBrief) -> Result<Brief, Refusal> {
    let size = request.size.unwrap_or(DEFAULT_BYTES).min(MAX_BYTES);
    if size < MIN_BYTES {
        return Err(Code::BadInput.because(format!("`size` counts bytes, and must be at least {MIN_BYTES}.")));
    }
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let text_bytes = (size as usize / 25).clamp(80, 2000);
    let situation = ledger.situation(me.id, MAX_PER_LIST, text_bytes as i32 + 1).await?;
    let profile = ledger.profile(me.id).await?;
    let (new_items, paused, [drafts, invitations]) = undecided(&call, [ItemKind::Draft, ItemKind::Invitation]).await?;

    let asks = |concern| {
        let rows = situation.asks.iter().filter(move |row| row.concern == concern);
        (rows.clone().next().map_or(0, |row| row.total), rows)
    };
    let show = |row: &BriefAsk| {
        let ask = asks::show(&row.stored, text_bytes);
        // To look at it, and the likeliest step. Looking lists the others.
        let offered = if row.concern == Concern::Awaited { 0 } else { 1 + ask.choices.len().max(1) };
        let actions = asks::choices(&ask, &me.name, None).into_iter().take(offered);
        Ask {
            actions: actions.collect(),
            condition: ask.condition.as_deref().map(|text| excerpt(text, text_bytes)),
            ..ask
        }
    };
    let shown = |concern| {
        let (total, rows) = asks(concern);
        (total, rows.map(show).collect())
    };
    let leases = situation
        .leases
        .iter()
        .map(|row| leases::with_release(row.entry.lease.show(row.entry.room, &row.entry.room_name)));
    let rooms = situation.rooms.iter().map(|row| RoomBrief {
        topic: row.entry.topic.as_deref().map(|text| excerpt(text, text_bytes)),
        ..row.entry.clone()
    });
    let last_said: Vec<Said> = ledger.last_said(me.id, LAST_SAID, text_bytes).await?;
    // Together they take at most seven tenths of the brief, so that one room's fit whole in one of the usual size.
    let notes_bytes = (size as usize * 7 / 10 / situation.notes.len().max(1)).max(text_bytes);
    let notes = situation.notes.iter().map(|row| RoomNotes {
        content: excerpt(&row.content, notes_bytes),
        cut: row.content.len() > notes_bytes,
        ..row.clone()
    });
    let unread = unread(&call, &situation.asks, text_bytes).await?;

    let mut lists = [
        list("unread", |brief| &mut brief.unread, unread),
        list("owe", |brief| &mut brief.owe, shown(Concern::Owe)),
        list("balls", |brief| &mut brief.balls, shown(Concern::Ball)),
        list("answers", |brief| &mut brief.answers, shown(Concern::Answered)),
        list("drafts", |brief| &mut brief.drafts, drafts),
        list("invitations", |brief| &mut brief.invitations, invitations),
        list("open", |brief| &mut brief.open, shown(Concern::Open)),
        list("awaited", |brief| &mut brief.awaited, shown(Concern::Awaited)),
        list(
            "leases",
            |brief| &mut brief.leases,
            (situation.leases.first().map_or(0, |row| row.total), leases.collect()),
        ),
        list("rooms", |brief| &mut brief.rooms, (situation.rooms.first().map_or(0, |row| row.total), rooms.collect())),
        list("notes", |brief| &mut brief.notes, (notes.len() as i64, notes.collect())),
        list("last_said", |brief| &mut brief.last_said, (last_said.len() as i64, last_said)),
    ];
    let next = match situation.rooms.is_empty() {
        true => Action::new("rooms", "Find a room to join", &ListRooms::new()),
        false => Action::new("next", "See what is new, or wait for it", &Next::new().wait(USUAL_WAIT_SECS)),
    };
    let is_off = ledger.webhook(me.id).await?.is_some_and(|webhook| !webhook.active);
    let webhook_off =
        is_off.then(|| Action::new("webhook", "Your webhook was switched off: see why", &GetWebhook::new()));
    let mut brief = Brief {
        name: me.name.clone(),
        kind: me.kind,
        now: Time::now(),
        about: profile.about.map(|about| excerpt(&about, text_bytes / 2)),
        status: profile.status.map(|status| excerpt(&status, text_bytes / 2)),
        new_items,
        paused,
        actions: webhook_off.into_iter().chain([next]).collect(),
        ..Brief::default()
    };
    fill(&mut brief, &mut lists, size as usize);
    Ok(brief)
}

/// How many unread events are a human's or addressed to me, with the newest. An ask or an answer is in its own list.
async fn unread(call: &Call, asks: &[BriefAsk], text_bytes: usize) -> Result<(i64, Vec<Said>), Refusal> {
    let inbox = call.hub.ledger.inbox(call.me()?.id, Found::query(None)).await?;
    let (mut total, mut said) = (0, Vec::new());
    for backlog in Found::gather(call, inbox).await?.backlogs {
        let is_listed = |seq| {
            let mut here = asks.iter().map(|row| &row.stored).filter(|stored| stored.room == backlog.id());
            here.any(|stored| stored.ask.seq == seq || stored.ask.answer == Some(seq))
        };
        let is_wanted = |it: &&Unheard| it.bytes > 0 && (it.is_human || it.is_addressed) && !is_listed(it.seq);
        let mut wanted = Vec::from_iter(backlog.news.iter().filter(is_wanted));
        total += wanted.len() as i64;
        wanted.sort_by_key(|event| Reverse((event.is_human, event.seq)));
        let mut seqs = Vec::from_iter(wanted.iter().take(UNREAD_PER_ROOM).map(|event| event.seq));
        seqs.sort_unstable();
        for mut event in backlog.room.handle.events_at(&seqs, text_bytes).await? {
            shorten(&mut event, text_bytes);
            said.push(Said { room: backlog.room.name.name.clone(), event });
        }
    }
    said.sort_by_key(|Said { event, .. }| Reverse((event.from_kind == ParticipantKind::Human, event.at, event.seq)));
    Ok((total, said))
}

/// How many await a decision, with the first of those.
type Counted = (i64, Vec<Pending>);

/// How many items are new, which rooms are paused, and what awaits a decision of each kind.
async fn undecided(call: &Call, kinds: [ItemKind; 2]) -> Result<(i64, Vec<Paused>, [Counted; 2]), Refusal> {
    let me = call.me()?;
    let look = |kind| call.hub.ledger.inbox(me.id, InboxQuery { kind, limit: MAX_PER_LIST, ..InboxQuery::default() });
    let (mut all, mut lists) = (look(None).await?, <[Counted; 2]>::default());
    for (kind, list) in kinds.into_iter().zip(&mut lists) {
        // Only a list that was cut can lack some.
        let (total, rows) = if all.totals.pending > MAX_PER_LIST {
            look(Some(kind)).await.map(|own| (own.totals.pending, own.pending))?
        } else {
            let rows = Vec::from_iter(all.pending.extract_if(.., |row| row.kind == kind));
            (rows.len() as i64, rows)
        };
        *list = (total, rows.into_iter().map(|row| inbox::pending(row, &me.name)).collect());
    }
    Ok((all.totals.items, all.paused, lists))
}

/// One of the brief's lists, waiting to be placed.
struct List {
    name: &'static str,
    left_out: i64,
    /// Those of the entries still to be placed, the next one last.
    sizes: Vec<usize>,
    place_next: Box<dyn FnMut(&mut Brief) + Send>,
}

fn list<T: Serialize + Send + 'static>(
    name: &'static str,
    field: fn(&mut Brief) -> &mut Vec<T>,
    (total, entries): (i64, Vec<T>),
) -> List {
    let sizes = entries.iter().rev().map(json_bytes).collect();
    let mut entries = entries.into_iter();
    List { name, left_out: total, sizes, place_next: Box::new(move |brief| field(brief).extend(entries.next())) }
}

fn fill(brief: &mut Brief, lists: &mut [List], size_bytes: usize) {
    let omitted = |lists: &[List]| {
        lists.iter().filter(|list| list.left_out > 0).map(|list| (list.name.into(), list.left_out)).collect()
    };
    // Measured with everything omitted, so that saying what is left out always fits.
    brief.omitted = omitted(lists);
    if json_bytes(brief) > size_bytes {
        (brief.about, brief.status) = (None, None);
        brief.paused.truncate(1);
    }
    let mut free_bytes = size_bytes.saturating_sub(json_bytes(brief));
    for most in [1, FIRST_PER_LIST - 1, usize::MAX] {
        for list in lists.iter_mut() {
            for _ in 0..most {
                let overhead = if most == 1 { list.name.len() + r#","":[]"#.len() } else { ",".len() };
                let Some(bytes) = list.sizes.pop_if(|bytes| *bytes + overhead <= free_bytes) else {
                    // What follows in this list is less urgent than what did not fit.
                    list.sizes.clear();
                    break;
                };
                free_bytes -= bytes + overhead;
                (list.place_next)(brief);
                list.left_out -= 1;
            }
        }
    }
    brief.omitted = omitted(lists);
}

/// With the `frame` that a socket adds to each action, so that the size holds at either door.
fn json_bytes(value: &impl Serialize) -> usize {
    ActionForm::Frame.encode(value).len()
}
