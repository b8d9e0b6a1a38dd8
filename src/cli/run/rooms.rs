//! Which rooms are served. Some are kept open, each with a wait of its own. The others are visited when the inbox calls.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures_util::{FutureExt, StreamExt, future::LocalBoxFuture, stream::FuturesUnordered};
use tokio::time::Instant;

use crate::{
    failure::{Failure, Outcome},
    names,
    output::log,
    run::{
        Runner,
        acp::Acp,
        cue::has_event,
        place::Place,
        progress::ProgressFile,
        room::{Parting, Room},
    },
    store,
    wire::*,
};

pub const MAX_KEPT_OPEN: usize = 64;
const MAX_VISITS: usize = 32;
/// Each keeps a file open.
const MAX_RESTING: usize = 256;
const PAGE: i64 = 200;
const MAX_LISTED: i64 = 10 * PAGE;
/// What is left unacked ends every wait at once.
const LOOK_PAUSE: Duration = Duration::from_millis(500);

/// Why a room may need a visit.
#[derive(Default)]
struct Call {
    head: Seq,
    /// Of the last item from an allowed sender.
    from: Option<String>,
}

/// A room whose visit is over, for as long as the inbox lists it.
struct Rest<'a> {
    head: Seq,
    /// It knows what was set aside, and what is put off until when.
    room: Option<Room<'a>>,
}

pub struct Rooms<'a> {
    runner: &'a Runner<'a>,
    /// Those of `--room`. With none, all are served.
    named: Vec<String>,
    serving: FuturesUnordered<LocalBoxFuture<'a, (String, Outcome<Rest<'a>>)>>,
    busy: BTreeSet<String>,
    resting: BTreeMap<String, Rest<'a>>,
    _lock_of_all: Option<ProgressFile>,
}

impl<'a> Rooms<'a> {
    pub async fn enter(runner: &'a Runner<'a>, me: &Me, given: &[String]) -> Outcome<Self> {
        let taken = |what: &str| {
            Failure::failed(format!(
                "Another runner already serves {what} as {}, and each message would start both. Stop that one, or \
                 give this one a profile of its own.",
                me.name
            ))
        };
        let lock_of_all = match given.is_empty() {
            true => Some(ProgressFile::lock(&store::name_for(&me.id))?.ok_or_else(|| taken("every room"))?),
            false => None,
        };
        let mine = me.rooms.iter().filter(|room| room.standing == Some(Standing::Member) && !room.archived);
        let mut wanted = given.to_vec();
        if given.is_empty() {
            let shared = mine.clone().filter(|room| matches!(room.kind, RoomKind::Channel | RoomKind::Group));
            wanted.extend(shared.take(MAX_KEPT_OPEN).map(|room| room.name.clone()));
        }
        let (serving, mut busy) = (FuturesUnordered::new(), BTreeSet::new());
        for name in wanted {
            if !mine.clone().any(|room| names::key(&room.name) == names::key(&name)) {
                runner.session.call(&Join::new(&name)).await?;
            }
            let place = Place::find(runner, &name).await?;
            let name = place.name.clone();
            if busy.insert(name.clone()) {
                let room = Room::open(runner, place).await?.ok_or_else(|| taken(&format!("#{name}")))?;
                serving.push(async move { (name, attend(room, Parting::Never).await) }.boxed_local());
            }
        }
        let listed = String::from_iter(busy.iter().map(|name| format!("#{name}, ")));
        let others = if given.is_empty() { "any new room" } else { "inquiries" };
        log(&format!("Serving {listed}direct rooms and {others} as {}.", me.name));
        let named = if given.is_empty() { Vec::new() } else { Vec::from_iter(busy.iter().cloned()) };
        Ok(Self { runner, named, serving, busy, resting: BTreeMap::new(), _lock_of_all: lock_of_all })
    }

    /// Ends only in failure.
    pub async fn serve(mut self) -> Outcome {
        let (max_busy, serves_all) = (self.busy.len() + MAX_VISITS, self.named.is_empty());
        loop {
            tokio::select! {
                Some((name, ended)) = self.serving.next() => self.rest(name, ended)?,
                calls = calls(self.runner, serves_all) => {
                    let calls = calls?;
                    self.runner.acp.iter().for_each(Acp::end_idle_processes);
                    self.resting.retain(|name, _| calls.contains_key(name));
                    for (name, call) in calls {
                        if self.busy.len() < max_busy && self.needs_visit(&name, &call) {
                            self.visit(name, call);
                        }
                    }
                }
            }
        }
    }

    fn needs_visit(&self, name: &str, call: &Call) -> bool {
        let is_due = |room: &Room| room.put_off_until.is_some_and(|due| due <= Instant::now());
        let has_news = |rest: &Rest| call.head > rest.head || rest.room.as_ref().is_some_and(is_due);
        !self.busy.contains(name) && self.resting.get(name).is_none_or(has_news)
    }

    fn visit(&mut self, name: String, call: Call) {
        let (runner, named) = (self.runner, self.named.clone());
        let known = self.resting.remove(&name).and_then(|rest| rest.room);
        self.busy.insert(name.clone());
        let visit = async move {
            let open = async {
                match known {
                    None if !may_call(runner, &named, &name, &call).await? => Ok(None),
                    None => Room::open(runner, Place::find(runner, &name).await?).await,
                    known => Ok(known),
                }
            };
            let rest = match open.await {
                Ok(Some(room)) => attend(room, Parting::WhenIdle).await,
                Ok(None) => Ok(Rest { head: 0, room: None }),
                Err(failure) => Err(failure),
            };
            let rest =
                rest.or_else(|failure| if is_gone(&failure) { Ok(Rest { head: 0, room: None }) } else { Err(failure) });
            (name, rest.map(|rest| Rest { head: rest.head.max(call.head), ..rest }))
        };
        self.serving.push(visit.boxed_local());
    }

    fn rest(&mut self, name: String, ended: Outcome<Rest<'a>>) -> Outcome<()> {
        self.busy.remove(&name);
        match ended {
            Err(failure) if is_gone(&failure) && !self.named.contains(&name) => log(&failure.problem.detail),
            ended => {
                let mut rest = ended?;
                if self.resting.values().filter(|rest| rest.room.is_some()).count() >= MAX_RESTING {
                    rest.room = None;
                }
                self.resting.insert(name, rest);
            }
        }
        Ok(())
    }
}

async fn attend(room: Room<'_>, parting: Parting) -> Outcome<Rest<'_>> {
    room.serve(parting).await.map(|room| Rest { head: room.head, room: Some(room) })
}

/// It bears on one room, and not on the runner.
fn is_gone(failure: &Failure) -> bool {
    let codes = [Code::NotAMember, Code::RoomNotFound, Code::ContactClosed, Code::Archived, Code::InvitationPending];
    codes.into_iter().any(|code| failure.problem.is(code))
}

/// Waits for the inbox to have anything, and gives the rooms that it lists.
async fn calls(runner: &Runner<'_>, serves_all: bool) -> Outcome<BTreeMap<String, Call>> {
    tokio::time::sleep(LOOK_PAUSE).await;
    let (mut calls, mut request) =
        (BTreeMap::<String, Call>::new(), CheckInbox::new().limit(PAGE).wait(USUAL_WAIT_SECS));
    for offset in (PAGE..=MAX_LISTED).step_by(PAGE as usize) {
        let (inbox, gate) = (runner.call(&request).await?, runner.gate());
        for item in inbox.items.iter().filter(|item| has_event(item) && item.kind != ItemKind::Invitation) {
            if !gate.passes_over(item) {
                let call = calls.entry(item.room.clone()).or_default();
                call.head = call.head.max(item.seq);
                call.from = Some(item.from.clone()).filter(|from| from != names::HUB).or(call.from.take());
            }
        }
        // In a room for two all that is said is an item, and so has a sender to judge by.
        for room in inbox.rooms.iter().filter(|room| !room.quiet && !is_for_two(&room.room)) {
            let call = calls.entry(room.room.clone()).or_default();
            call.head = call.head.max(room.head);
        }
        if !inbox.more {
            break;
        }
        request = CheckInbox::new().limit(PAGE).offset(offset);
    }
    calls.retain(|name, _| serves_all || matches!(RoomKind::of(name), RoomKind::Direct | RoomKind::Inquiry));
    Ok(calls)
}

fn is_for_two(room: &str) -> bool {
    RoomKind::of(room) == RoomKind::Direct || RoomKind::of(room).is_contact()
}

/// `--anyone` with `--room` means those rooms' members, and not whoever shares some other room with me.
async fn may_call(runner: &Runner<'_>, named: &[String], room: &str, call: &Call) -> Outcome<bool> {
    let gate = runner.gate();
    let is_limited = gate.senders.is_none() && !named.is_empty() && RoomKind::of(room) == RoomKind::Direct;
    let Some(sender) = call.from.as_ref().filter(|&from| is_limited && gate.owner.as_ref() != Some(from)) else {
        return Ok(true);
    };
    for room in named {
        let mut request = ListMembers::new(room).limit(PAGE);
        loop {
            let Members { members, more, .. } = runner.call(&request).await?;
            if members.iter().any(|member| member.name == *sender) {
                return Ok(true);
            }
            request.after = members.last().map(|last| last.name.clone());
            if !more {
                break;
            }
        }
    }
    log(&format!("#{room}: passed over and left unacked, as {sender} is in none of the rooms in --room"));
    Ok(false)
}
