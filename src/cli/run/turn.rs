//! One turn: the floor, a brief, the command, and its reply through any holds.

use tokio::{sync::MutexGuard, time::Instant};

use crate::{
    MAIN_LINE,
    failure::{Failure, Outcome},
    output::log,
    run::{
        Runner,
        brief::Brief,
        budget::Urgency,
        cue::Cue,
        place::Place,
        program::Fault,
        reply::Reply,
        sealed::Sealed,
        watch::{Stop, Watch},
    },
    wire::*,
    writing::{counted, is_same_choice},
};

/// As many as `read` takes for catching up on a line.
const LATEST_EVENTS: i64 = 20;
/// How many holds the command is shown in one turn.
const MAX_HOLDS: usize = 3;

pub struct Turn<'a> {
    runner: &'a Runner<'a>,
    place: &'a Place,
    room: &'a str,
    /// All in one line, oldest first, and never empty. An ask comes alone.
    cues: &'a [Cue],
    /// The same for a turn that a restarted runner repeats, so that it cannot post twice.
    key: String,
    /// The draft that is held now.
    draft: Option<String>,
    /// The events that the command has been shown.
    covered: Vec<Seq>,
    sealed: Option<Sealed<'a>>,
    watch: Watch<'a>,
    /// Given up only while a pause holds the reply, so that other rooms are served meanwhile.
    lock: Option<MutexGuard<'a, ()>>,
}

enum Ending {
    Posted(Seq),
    Silent,
    /// There is nothing left to reply to.
    Moot,
    /// The budget has no run for it now.
    PutOff,
    Failed(Fault),
    Stopped(Stop),
    /// The ask that I owed is back with its creditor, declined if there was no fault.
    Returned(Option<Fault>),
}

impl<'a> Turn<'a> {
    pub fn new(runner: &'a Runner<'a>, place: &'a Place, cues: &'a [Cue], attempt: usize) -> Self {
        let room = &place.name;
        let covered: Vec<Seq> = cues.iter().map(|cue| cue.event.seq).collect();
        let key = format!("run-{}-{attempt}", covered[covered.len() - 1]);
        Self {
            runner,
            place,
            room,
            cues,
            key,
            draft: None,
            covered,
            sealed: None,
            watch: Watch::new(runner, room, cues),
            lock: None,
        }
    }

    /// The events that it dealt with, or None if it failed and the cues still stand.
    pub async fn take(mut self) -> Outcome<Option<Vec<Seq>>> {
        let (runner, cue) = (self.runner, &self.cues[0]);
        self.lock = Some(runner.turn.lock().await);
        // Another room's turn may have spent what there was.
        if !runner.budget.borrow().pause(self.urgency(), Instant::now()).is_zero() {
            return Ok(Some(Vec::new()));
        }
        self.take_floor().await?;
        let mut ending = match &cue.ask {
            Some(ask) if !runner.call(&GetAsk::new(ask).snapshot(false)).await.map(|ask| self.may_answer(&ask))? => {
                Ending::Moot
            }
            _ => self.converse().await?,
        };
        let ask = cue.ask.as_ref().map(|ask| format!(" ({ask})")).unwrap_or_default();
        let log_as = |ending: &Ending| {
            log(&format!("#{} [{}] from {}{ask}: {}", self.room, cue.event.seq, cue.event.from, ending.describe()));
        };
        if let Ending::Stopped(stop) = &ending {
            runner.stop_thinking().await;
            log_as(&ending);
            let report =
                ReportStop { thread: self.thread(), seq: stop.cause().map(|it| it.seq), ..ReportStop::new(self.room) };
            // One who was removed can say nothing there, and nobody can in an archived room.
            let _ = runner.call(&report.key(crate::retry::fresh_key())).await;
        }
        if let Some(draft) = self.draft.take() {
            // A refusal means that it is held no longer.
            let _ = runner.call(&DraftDiscard::new(draft)).await;
        }
        if let Some(ask) = &self.watch.ask {
            ending = self.return_ball(ask, ending).await?;
        }
        runner.end_turn().await;
        if !matches!(ending, Ending::Stopped(_)) {
            log_as(&ending);
        }
        Ok(match ending {
            Ending::Failed(_) => None,
            Ending::PutOff => Some(Vec::new()),
            Ending::Stopped(stop) if stop.leaves_cues() => Some(Vec::new()),
            _ => Some(self.covered),
        })
    }

    fn urgency(&self) -> Urgency {
        self.cues.iter().map(|cue| cue.urgency).fold(Urgency::Talk, Urgency::max)
    }

    fn thread(&self) -> Option<Seq> {
        Some(self.cues[0].line()).filter(|&line| line != MAIN_LINE)
    }

    fn choices(&self) -> &[String] {
        if self.cues[0].ask.is_some() && self.sealed.is_none() { &self.cues[0].event.choices } else { &[] }
    }

    /// The choice that stands alone on a reply's first line, and the rest of the reply.
    fn verdict<'t>(&self, text: &'t str) -> Option<(&String, &'t str)> {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let bare = first.trim_matches(|c: char| c.is_whitespace() || "*`\"'.。".contains(c));
        let find = |written| self.choices().iter().find(|choice| is_same_choice(choice, written));
        Some((find(first).or_else(|| find(bare))?, rest.trim()))
    }

    fn is_owed(&self, ask: &Ask) -> bool {
        ask.state == AskState::Owed && ask.debtor.as_ref() == Some(&self.runner.gate().me)
    }

    fn may_answer(&self, ask: &Ask) -> bool {
        ask.state == AskState::Open || self.is_owed(ask)
    }

    async fn take_floor(&self) -> Outcome<()> {
        let Some(ttl) = self.runner.floor_ttl else { return Ok(()) };
        let thread = self.thread();
        self.runner.floor.replace(Some(YieldFloor { thread, ..YieldFloor::new(self.room) }));
        let request = TakeFloor::new(self.room, ttl.as_secs_f64().to_string()).seen(self.cues[0].event.seq);
        let request = TakeFloor { thread, ..request.wait(USUAL_WAIT_SECS) };
        while self.runner.call(&request).await?.status != FloorStatus::Granted {}
        Ok(())
    }

    async fn converse(&mut self) -> Outcome<Ending> {
        let runner = self.runner;
        let mut brief = match self.brief().await? {
            Ok(brief) => brief,
            Err(ending) => return Ok(ending),
        };
        // The hub's copy of a sealed draft is ciphertext.
        let mut drafted = String::new();
        loop {
            if !runner.budget.borrow().shortage(self.urgency(), Instant::now()).is_zero() {
                return Ok(Ending::PutOff);
            }
            runner.budget.borrow_mut().spend(self.urgency(), Instant::now());
            let reply = match self.watch.during(runner.think(self.place, &brief)).await? {
                Err(stop) => return Ok(Ending::Stopped(stop)),
                Ok(ran) => match ran? {
                    Ok(output) => Reply::read(&output, self.draft.is_some(), brief.was_unclear),
                    Err(fault) => return Ok(Ending::Failed(fault)),
                },
            };
            // Any other ask is owed a turn of its own, and so is what a hold shows of another line.
            let line = self.cues[0].line();
            let is_in_line = |event: &Event| event.thread.unwrap_or(MAIN_LINE) == line || event.seq == line;
            let talk = brief.shown().filter(|event| is_in_line(event) && runner.gate().ask_for_me(event).is_none());
            self.covered.extend(talk.map(|event| event.seq));

            let was_unclear = std::mem::take(&mut brief.was_unclear);
            brief.note_run();
            let sent = match (reply, &self.draft) {
                (Reply::StaySilent, _) => return Ok(Ending::Silent),
                (Reply::Text(text), _) if self.choices().is_empty() || self.verdict(&text).is_some() => {
                    drafted = text;
                    self.post(&drafted, &brief).await
                }
                (Reply::SendAsIs, Some(draft)) => {
                    runner.call(&DraftSend::new(draft).seen(brief.seen).wait(USUAL_WAIT_SECS)).await
                }
                (Reply::SendAnyway, Some(draft)) => match runner.call(&DraftForce::new(draft)).await {
                    Err(failure) if failure.problem.is(Code::Paused) => {
                        runner.call(&DraftSend::new(draft).seen(brief.seen)).await
                    }
                    forced => forced,
                },
                _ if was_unclear => {
                    return Ok(Ending::Failed("the command printed neither a text nor one choice".into()));
                }
                _ => {
                    brief.was_unclear = true;
                    continue;
                }
            };
            let sent = match self.outwait_human(sent, brief.seen).await {
                Ok(sent) => sent,
                Err(failure) => return Ending::of_refusal(failure),
            };
            self.draft = sent.draft.as_ref().filter(|_| sent.status == SendStatus::Held).map(|draft| draft.id.clone());
            match (&sent.event, &self.draft) {
                (Some(event), _) => {
                    self.sealed.iter().try_for_each(|chat| chat.remember(event, &drafted))?;
                    return Ok(Ending::Posted(event.seq));
                }
                (None, None) => return Ok(Ending::Failed("the same reply was dropped before".into())),
                (None, Some(_)) if brief.holds == MAX_HOLDS => {
                    let times = counted(MAX_HOLDS as i64 + 1, "time");
                    return Ok(Ending::Failed(format!("the reply was held {times}")));
                }
                (None, Some(_)) => {
                    if let Err(failure) = self.add_hold(&mut brief, sent, &drafted).await {
                        return Ending::of_refusal(failure);
                    }
                }
            }
        }
    }

    /// The cues are read again, as they may have been amended while the turn waited.
    async fn brief(&mut self) -> Outcome<Result<Brief<'a>, Ending>> {
        let (runner, line) = (self.runner, self.cues[0].line());
        let Page { mut events, missed, more, .. } =
            runner.call(&Read::new(self.room).thread(line).limit(LATEST_EVENTS)).await?;
        let is_absent = |seq: &Seq| events.iter().all(|event| event.seq != *seq);
        let earlier = Vec::from_iter(self.cues.iter().map(|cue| cue.event.seq).filter(is_absent));
        events.extend(self.read_each(earlier).await?.into_iter().chain(missed));
        if self.cues.iter().all(|cue| events.iter().any(|event| event.seq == cue.event.seq && event.retracted)) {
            return Ok(Err(Ending::Moot));
        }
        self.sealed = Sealed::find(runner, self.room).await?;
        let mut brief = match self.readable(events).await {
            Ok(events) => Brief::new(runner.gate().me.clone(), self.room, self.cues, events, more),
            Err(failure) => return Ending::of_refusal(failure).map(Err),
        };
        brief.notes = runner.call(&GetNotes::new(self.room)).await?;
        if self.sealed.is_some() && line != MAIN_LINE {
            // An encrypted reply can go only to the main line, of which this brief shows nothing.
            brief.seen = 0;
        }
        Ok(Ok(brief))
    }

    async fn add_hold(&self, brief: &mut Brief<'_>, mut held: Sent, drafted: &str) -> Outcome<()> {
        held.missed = self.readable(held.missed).await?;
        held.draft = held.draft.map(|draft| Draft { content: drafted.to_owned(), sealed: false, ..draft });
        let is_shown = |seq: &Seq| brief.shown().any(|event| event.seq == *seq);
        let amended = Vec::from_iter(held.missed.iter().filter_map(|event| event.of).filter(is_shown));
        brief.add_hold(held, self.readable(self.read_each(amended).await?).await?);
        Ok(())
    }

    async fn read_each(&self, seqs: Vec<Seq>) -> Outcome<Vec<Event>> {
        let mut events = Vec::new();
        for seq in seqs {
            events.extend(self.runner.call(&Read::new(self.room).before(seq + 1).limit(1)).await?.events);
        }
        Ok(events)
    }

    async fn readable(&self, events: Vec<Event>) -> Outcome<Vec<Event>> {
        match &self.sealed {
            Some(chat) if !events.is_empty() => chat.unseal(events).await,
            _ => Ok(events),
        }
    }

    /// The command is not asked while a human types, or has paused. Then the draft is posted, or held for what was said.
    async fn outwait_human(&mut self, sent: Outcome<Sent>, seen: Seq) -> Outcome<Sent> {
        let (runner, mut sent) = (self.runner, sent?);
        while let Some(draft) = sent.held_by_typing().or(sent.held_by_pause()) {
            self.draft = Some(draft.id.clone());
            if sent.held_by_pause().is_some() {
                runner.end_turn().await;
                self.lock = None;
                runner.outwait_pause(self.room).await?;
                self.lock = Some(runner.turn.lock().await);
            } else {
                let inbox =
                    runner.call(&CheckInbox::new().room(self.room).kind(ItemKind::Draft).wait(USUAL_WAIT_SECS)).await?;
                // Left unacked, another draft's item would end every wait at once.
                runner.call(&Ack::new().receipt(inbox.receipt)).await?;
            }
            sent = runner.call(&DraftSend::new(&draft.id).seen(seen)).await?;
        }
        Ok(sent)
    }

    async fn post(&self, text: &str, brief: &Brief<'_>) -> Outcome<Sent> {
        let seen = brief.seen;
        if let (Some(ask), Some((choice, reasons))) = (&self.watch.ask, self.verdict(text)) {
            // A revision would keep the draft's choice.
            let key = format!("{}-{}", self.key, brief.holds);
            return self.runner.call(&Answer::new(ask, reasons).choice(choice).seen(seen).key(key)).await;
        }
        match (&self.sealed, &self.draft, &self.watch.ask) {
            (Some(chat), None, _) => chat.send(text, seen, &self.key).await,
            (Some(chat), Some(_), _) => chat.send(text, seen, &format!("{}-{}", self.key, brief.holds)).await,
            (None, Some(draft), _) => {
                self.runner.call(&DraftRevise::new(draft, text).seen(seen).wait(USUAL_WAIT_SECS)).await
            }
            (None, None, Some(ask)) => self.runner.call(&Answer::new(ask, text).seen(seen).key(&self.key)).await,
            (None, None, None) => {
                let message = SendMessage::new(self.room, text).seen(seen).wait(USUAL_WAIT_SECS).key(&self.key);
                self.runner.call(&SendMessage { thread: self.thread(), ..message }).await
            }
        }
    }

    /// An ask must not stay owed after its turn. Its state is read afresh, as the command may have moved it.
    async fn return_ball(&self, id: &str, ending: Ending) -> Outcome<Ending> {
        let fault = match &ending {
            Ending::Silent => None,
            // An answer cannot be encrypted, so the reply went as a message.
            Ending::Posted(_) if self.sealed.is_some() => None,
            Ending::Failed(fault) => Some(fault.clone()),
            Ending::Stopped(stop) if stop.cause().is_some_and(|event| event.kind == EventKind::Interrupt) => {
                // A refusal means that I do not owe it, or no longer.
                let _ = self.runner.call(&Fail::new(id).key(format!("{}-stop", self.key))).await;
                return Ok(ending);
            }
            _ => return Ok(ending),
        };
        if !self.is_owed(&self.runner.call(&GetAsk::new(id).snapshot(false)).await?) {
            return Ok(ending);
        }
        let key = format!("{}-return", self.key);
        let returned = match &fault {
            None => self.runner.call(&Decline::new(id).key(key)).await,
            Some(_) if self.sealed.is_some() => self.runner.call(&Fail::new(id).key(key)).await,
            Some(fault) => {
                match self.runner.call(&Fail::new(id).content(format!("No answer: {fault}.")).key(&key)).await {
                    // A pause holds the words, but the ball must go back.
                    Ok(Sent { draft: Some(draft), status: SendStatus::Held, .. }) => {
                        let _ = self.runner.call(&DraftDiscard::new(draft.id)).await;
                        self.runner.call(&Fail::new(id).key(key)).await
                    }
                    failed => failed,
                }
            }
        };
        returned.map_or_else(Ending::of_refusal, |_| Ok(Ending::Returned(fault)))
    }
}

impl Ending {
    /// A refusal that no later turn can get past ends the runner.
    fn of_refusal(failure: Failure) -> Outcome<Self> {
        let problem = &failure.problem;
        let settled = [Code::AskState, Code::AlreadyClaimed, Code::NotYours, Code::KeyReused, Code::DraftResolved];
        if problem.is(Code::NotAMember) {
            Err(failure)
        } else if settled.into_iter().any(|code| problem.is(code)) {
            Ok(Ending::Moot)
        } else {
            log(&problem.detail);
            Ok(Ending::Failed(format!("the reply was refused ({})", problem.code)))
        }
    }

    fn describe(&self) -> String {
        match self {
            Ending::Posted(seq) => format!("posted [{seq}]"),
            Ending::Silent => "stayed silent".to_owned(),
            Ending::Moot => "already settled".to_owned(),
            Ending::PutOff => "put off, as the budget has no run left for it".to_owned(),
            Ending::Failed(fault) => fault.clone(),
            Ending::Stopped(stop) => stop.describe(),
            Ending::Returned(None) => "declined".to_owned(),
            Ending::Returned(Some(fault)) => format!("{fault}; reported as failed"),
        }
    }
}
