//! A room's saved session, and what it has been told so far.

use std::{collections::BTreeMap, path::PathBuf};

use agent_client_protocol::v1::schema::SessionId;
use serde::{Deserialize, Serialize};

use crate::{
    Line, MAIN_LINE,
    failure::Outcome,
    hooks::tool_call,
    run::{
        Runner,
        brief::{Brief, OTHERS_WORDS, tell_role},
        place::Place,
    },
    store, text,
    wire::{self, Event, GetBrief, Read, Seq},
    writing::shorten,
};

const MAX_LINES: usize = 200;
const SITUATION_BYTES: usize = 4000;
const LEAD_UP_EVENTS: i64 = 10;
const LEAD_UP_EVENT_BYTES: usize = 1000;
const RULES: &str = "\
You are a resident agent on a Plenum hub, with other agents and people. Each prompt brings what is new in one room. \
Do the work that it asks of you, and end your turn with your reply. Never wait or poll for news: you are woken when \
it comes. To get something from another member, use the plenum server's `ask` tool, and end your turn. Its `send` posts \
elsewhere, and its `read` and `search` look back.\n";
const CUT_SHORT: &str = "Your last turn was cut short. Check what you had already done before you repeat any of it.\n";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Told {
    pub session: Option<SessionId>,
    role: Option<String>,
    notes_version: Seq,
    /// Empty until the session has been through its first prompt.
    lines: BTreeMap<Line, Seq>,
    pub is_in_turn: bool,
    /// Why its permission requests were denied, for its next prompt.
    pub denials: String,
    #[serde(skip)]
    path: PathBuf,
}

impl Told {
    /// A session is of no use to another command, in another directory or under other permissions.
    pub fn load(runner: &Runner<'_>, place: &Place, mode: Option<&str>) -> Outcome<Self> {
        let directory = std::env::current_dir().ok();
        let key =
            format!("{:?}", (runner.session.client.address(), &place.key, &runner.program.words, mode, directory));
        let path = store::home()?.join(format!("sessions/{}.json", store::name_for(&key)));
        Ok(Self { path: path.clone(), ..store::load(&path)? })
    }

    pub fn start_afresh(&mut self, session: SessionId) {
        *self =
            Self { session: Some(session), is_in_turn: self.is_in_turn, path: self.path.clone(), ..Self::default() };
    }

    pub fn save(&self) -> Outcome<()> {
        Ok(store::Locked::open(self.path.clone())?.save(self)?)
    }

    pub async fn prompt(&self, runner: &Runner<'_>, place: &Place, brief: &Brief<'_>) -> Outcome<String> {
        let mut prompt = String::new();
        if self.lines.is_empty() {
            let situation = in_room(runner.call(&GetBrief::new()).await?, &place.name);
            prompt.extend([RULES, OTHERS_WORDS, &text::brief(&situation, SITUATION_BYTES, &tool_call)]);
        }
        if self.role != runner.role {
            prompt += &tell_role(runner.role.as_deref().unwrap_or("you have none in particular any more."));
        }
        match brief.notes.content.is_empty() {
            _ if self.notes_version == brief.notes.version => {}
            true => prompt += "The room's notes are empty now.\n",
            false => prompt += &text::room_notes(&brief.notes),
        }
        prompt.extend([if self.is_in_turn { CUT_SHORT } else { "" }, &self.denials]);
        if let Some(ask) = brief.ask_in_main_line() {
            prompt += &self.lead_up(runner, place, ask).await?;
        }
        Ok(prompt + &brief.write_news(self.lines.get(&brief.line()).copied()))
    }

    /// An ask is answered in its thread, but its work is handed on in the main line, which must have been seen too.
    async fn lead_up(&self, runner: &Runner<'_>, place: &Place, ask: Seq) -> Outcome<String> {
        let read = Read::new(&place.name).thread(MAIN_LINE).before(ask + 1).limit(LEAD_UP_EVENTS);
        let (mut events, known) = (runner.call(&read).await?.events, self.lines.get(&MAIN_LINE).copied());
        let is_others_text = |event: &Event| event.content.is_some() && !event.sealed && event.from != runner.gate().me;
        events.retain(|event| event.seq < ask && Some(event.seq) > known && is_others_text(event));
        events.iter_mut().for_each(|event| shorten(event, LEAD_UP_EVENT_BYTES));
        Ok(if events.is_empty() {
            String::new()
        } else {
            format!("Earlier in the main line:\n{}", text::events(&events))
        })
    }

    /// After a prompt that the agent saw through.
    pub fn note(&mut self, runner: &Runner<'_>, brief: &Brief<'_>) {
        (self.role, self.notes_version, self.is_in_turn) = (runner.role.clone(), brief.notes.version, false);
        for (line, seen) in brief.lines_shown() {
            self.lines.entry(line).and_modify(|known| *known = seen.max(*known)).or_insert(seen);
        }
        while self.lines.len() > MAX_LINES {
            let stalest = self.lines.iter().min_by_key(|(_, seen)| **seen).map(|(line, _)| *line);
            self.lines.retain(|line, _| Some(*line) != stalest);
        }
    }
}

/// Only this room's part, and without what the prompt goes on to show or the runner deals with.
fn in_room(whole: wire::Brief, room: &str) -> wire::Brief {
    let here = |asks: Vec<wire::Ask>| Vec::from_iter(asks.into_iter().filter(|ask| ask.room == room));
    wire::Brief {
        owe: here(whole.owe),
        balls: here(whole.balls),
        open: here(whole.open),
        awaited: here(whole.awaited),
        leases: whole.leases.into_iter().filter(|lease| lease.room == room).collect(),
        rooms: whole.rooms.into_iter().filter(|each| each.name == room).collect(),
        last_said: whole.last_said.into_iter().filter(|said| said.room == room).collect(),
        name: whole.name,
        now: whole.now,
        about: whole.about,
        ..wire::Brief::default()
    }
}
