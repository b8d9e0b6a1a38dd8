//! Plays the actor's and the ledger's part for one room.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    room::facts::Gist,
    wire::{DraftState, ParticipantKind, Refusal, Seq, Standing, Time, Visibility},
    *,
};

pub const NAMES: [&str; 5] = ["ann", "bob", "cat", "dan", "eve"];
pub const HUMAN: PersonId = 5;

pub fn person(id: PersonId) -> Person {
    let kind = if id == HUMAN { ParticipantKind::Human } else { ParticipantKind::Agent };
    Person { id, name: NAMES[id as usize - 1].into(), kind, ..Person::default() }
}

pub fn say(intent: Intent, content: Option<&str>, thread: Seq, seen: Seq) -> Act {
    Act::Say { said: Utterance { content: content.map(Into::into), intent, ..Utterance::default() }, thread, seen }
}

pub fn question(to: &[PersonId], secs: i64, follows: Option<i64>) -> Intent {
    let to = to.iter().map(|&who| person(who).name).collect();
    Intent::Ask(Question { to, follows, ..Question::due(Deadline::InMillis(secs * 1000)) })
}

pub struct World {
    pub room: Room,
    pub now: Time,
    pub log: Vec<Arc<Entry>>,
    pub drafts: BTreeMap<i64, Draft>,
    pub items: Vec<Item>,
    pub asks: BTreeMap<i64, Ask>,
    floors: BTreeMap<Line, Floor>,
    typing: BTreeMap<Line, Typing>,
    leases: BTreeMap<i64, Lease>,
    members: BTreeMap<PersonId, Member>,
    shown: BTreeMap<PersonId, Shown>,
    threads: BTreeMap<Seq, Thread>,
    keys: BTreeMap<(PersonId, String, i64), KeyUse>,
    tally: Tally,
}

impl World {
    /// A public room that ann made and everyone has joined.
    pub fn new() -> Self {
        let settings = Settings {
            id: 1,
            name: "general".into(),
            kind: Default::default(),
            creator: 1,
            visibility: Visibility::Public,
            partner: None,
        };
        let mut world = Self {
            room: Room::new(settings, Stored::default()),
            now: Time::default(),
            log: Vec::new(),
            drafts: BTreeMap::new(),
            items: Vec::new(),
            asks: BTreeMap::new(),
            floors: BTreeMap::new(),
            typing: BTreeMap::new(),
            leases: BTreeMap::new(),
            members: BTreeMap::new(),
            shown: BTreeMap::new(),
            threads: BTreeMap::new(),
            keys: BTreeMap::new(),
            tally: Tally::default(),
        };
        world.run(1, None, Act::Create { topic: None, visibility: Visibility::Public, partner: None }).unwrap();
        for who in 2..=HUMAN {
            world.run(who, None, Act::Join).unwrap();
        }
        world
    }

    pub fn head(&self) -> Seq {
        self.log.len() as Seq
    }

    pub fn run(&mut self, who: PersonId, key: Option<String>, act: Act) -> Result<Outcome, Refusal> {
        self.decide(&Command { who: Some(Arc::new(person(who))), key, act })
    }

    pub fn decide(&mut self, command: &Command) -> Result<Outcome, Refusal> {
        loop {
            let before = self.room.clone();
            let halt = match self.room.decide(command, self.now) {
                Ok(decision) if self.misguessed(&decision.changes) => {
                    self.reload();
                    Halt::Needs(self.room.unchecked_key(command).unwrap())
                }
                Ok(decision) => {
                    self.commit(decision.changes);
                    return Ok(decision.outcome);
                }
                Err(halt) => {
                    assert_eq!(self.room, before, "a halt changed the room");
                    halt
                }
            };
            match halt {
                Halt::Refused(refusal) => return Err(refusal),
                Halt::After(first) => drop(self.decide(&first).unwrap()),
                Halt::Needs(need) => {
                    let found = self.find(&need);
                    self.room.learn(vec![need], found);
                }
            }
        }
    }

    /// Says it having seen everything.
    pub fn speak(&mut self, who: PersonId, intent: Intent, content: Option<&str>) -> Result<Outcome, Refusal> {
        self.run(who, None, say(intent, content, MAIN_LINE, self.head()))
    }

    /// Moves the clock, without the hub noticing yet.
    pub fn pass_secs(&mut self, secs: i64) {
        self.now = self.now.plus_millis(secs * 1000);
    }

    /// The hub looks at its deadlines.
    pub fn tick(&mut self) {
        self.decide(&Command::expire(self.asks.keys().copied().collect())).unwrap();
    }

    pub fn differences_from_log(&self) -> Vec<String> {
        let mut refold = Refold::new(NAMES.into_iter().map(String::from).zip(1..).collect());
        self.log.iter().for_each(|entry| refold.push(entry));
        refold.differences(&self.room, self.asks.values().cloned())
    }

    /// Drops the room and builds it from what was stored, which must give the same room.
    pub fn reload(&mut self) {
        let members = self.members.values().filter(|member| member.standing != Standing::Left).cloned().collect();
        let open = self.drafts.values().filter(|draft| draft.state == DraftState::Held);
        let open = open.map(|draft| (draft.author, draft.line, draft.number)).collect();
        let floors = self.floors.values().filter(|floor| floor.until > self.now).cloned().collect();
        let leases = self.leases.values().filter(|lease| lease.until > self.now).cloned().collect();
        let stored = Stored {
            tally: self.tally,
            members,
            open_drafts: open,
            floors,
            leases,
            typing: self.typing.values().cloned().collect(),
            gaps: Vec::new(),
            shown: self.shown.values().cloned().collect(),
        };
        self.room = Room::new(self.room.settings.clone(), stored);
    }

    fn misguessed(&self, changes: &Changes) -> bool {
        let guess = changes.key.as_ref().filter(|used| used.guessed_new);
        guess.is_some_and(|guess| self.keys.values().any(|used| (used.author, &used.key) == (guess.author, &guess.key)))
    }

    fn commit(&mut self, changes: Changes) {
        if changes.is_empty() {
            return;
        }
        self.tally = self.room.tally();
        self.log.extend(changes.entries);
        self.items.extend(changes.items);
        self.asks.extend(changes.asks.into_iter().map(|ask| (ask.number, ask)));
        self.floors.extend(changes.floors.into_iter().map(|floor| (floor.line, floor)));
        self.typing.extend(changes.typing.into_iter().map(|typing| (typing.line, typing)));
        self.leases.extend(changes.leases.into_iter().map(|lease| (lease.number, lease)));
        self.members.extend(changes.members.into_iter().map(|member| (member.who, member)));
        self.shown.extend(changes.shown.into_iter().map(|shown| (shown.who, shown)));
        for VoiceChange { root, place, voice } in changes.voices {
            let voices = &mut self.threads.entry(root).or_insert(Thread::new(root, None)).voices;
            voices.resize_with(voices.len().max(place + 1), Default::default);
            voices[place] = voice;
        }
        self.drafts.extend(changes.drafts.into_iter().map(|draft| (draft.number, draft)));
        self.keys.extend(changes.key.map(|used| ((used.author, used.key.clone(), used.fingerprint), used)));
    }

    fn find(&self, need: &Need) -> Found {
        match need {
            Need::Event(seq) => {
                let entry = &self.log[*seq as usize - 1];
                let gist = Gist {
                    sealed: false,
                    mentions: entry.event.mentions.clone(),
                    original: std::iter::successors(entry.event.of, |&of| self.log[of as usize - 1].event.of).last(),
                    seq: *seq,
                    line: entry.line(),
                    author: entry.author,
                    speech: entry.speech,
                    kind: entry.event.kind,
                };
                let threads = self.threads.get(&entry.event.thread.unwrap_or(*seq)).cloned().into_iter().collect();
                Found { events: vec![gist], threads, ..Found::default() }
            }
            Need::Draft(number) => {
                Found { drafts: Vec::from_iter(self.drafts.get(number).cloned()), ..Found::default() }
            }
            Need::Ask(number) => {
                let ask = self.asks[number].clone();
                Found { threads: vec![self.threads[&ask.thread].clone()], asks: vec![ask], ..Found::default() }
            }
            Need::Unsettled(which) => {
                let asks = self.asks.values().filter(|ask| which.covers(ask)).take(limits::ASKS_PER_COMMIT + 1);
                Found { asks: asks.cloned().collect(), ..Found::default() }
            }
            Need::Key(who, key) => {
                let keys = self.keys.values().filter(|used| used.author == *who && used.key == *key).cloned().collect();
                Found { keys, ..Found::default() }
            }
        }
    }

    /// The slow and obvious way: others' speech in `(after, through]`, in one line or in any.
    pub fn unseen(&self, who: PersonId, line: Option<Line>, after: Seq, through: Seq) -> Vec<Seq> {
        let speech = self.log.iter().filter(|entry| entry.speech && entry.author != Some(who));
        let is_for_me = |entry: &Entry| {
            let mut named = entry.event.mentions.iter().chain(&entry.event.to).peekable();
            named.peek().is_none() || named.any(|name| *name == person(who).name)
        };
        let bears_on = |entry: &Entry, line| {
            entry.line() == line || (entry.is_human_in_main_line() && entry.event.seq > line && is_for_me(entry))
        };
        let in_line = speech.filter(|entry| line.is_none_or(|line| bears_on(entry, line)));
        in_line.map(|entry| entry.event.seq).filter(|seq| (after + 1..=through).contains(seq)).collect()
    }
}
