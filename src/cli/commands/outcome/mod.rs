//! Waiting for an ask's outcome by following its thread. The log is the only state, so any wait can be resumed.

mod tally;

use std::time::Instant;

use serde_json::json;

use crate::{
    MAIN_LINE,
    failure::{Exit, Outcome},
    output,
    retry::Pauses,
    seen::set_seen,
    session::Session,
    sight::Sight,
    text,
    wire::*,
};
use tally::Tally;

/// How long past the deadline a hub that is out of reach is still tried.
const GRACE_MILLIS: i64 = 60_000;

struct Wait<'a> {
    session: &'a Session<'a>,
    ask: &'a Ask,
    /// How far the thread had been shown when the wait began.
    known: Seq,
    /// How far it has been followed since.
    cursor: Seq,
    /// The answers to the awaited asks, the latest of each.
    answers: Vec<Event>,
    /// What was printed from the main line, as it bears on the thread.
    from_main_line: Vec<Seq>,
    gives_up_at: Time,
}

pub async fn after_asking(session: &Session<'_>, ask: &Ask, limit_secs: Option<f64>) -> Outcome {
    Wait::new(session, ask, ask.seq).run(Some(ask.creditor.clone()), limit_secs).await
}

pub async fn resume(session: &Session<'_>, id: &str, limit_secs: Option<f64>) -> Outcome {
    let ask = session.look_up(&GetAsk::new(id).snapshot(false)).await?;
    let (waiter, known) = match session.memory() {
        Some(memory) => (Some(memory.name.clone()), memory.recall(&ask.room).version(Some(ask.thread))),
        None => match session.look_up(&WhoAmI::new()).await {
            Err(failure) if failure.exit == Exit::Unreachable => return Err(failure),
            // An onlooker with no identity cannot be asked back.
            me => (me.ok().map(|me| me.name), 0),
        },
    };
    Wait::new(session, &ask, known).run(waiter, limit_secs).await
}

impl<'a> Wait<'a> {
    fn new(session: &'a Session<'a>, ask: &'a Ask, known: Seq) -> Self {
        let gives_up_at = ask.deadline.max(Time::now()).plus_millis(GRACE_MILLIS);
        Self {
            session,
            ask,
            known,
            cursor: known.min(ask.seq - 1),
            answers: Vec::new(),
            from_main_line: Vec::new(),
            gives_up_at,
        }
    }

    async fn run(mut self, waiter: Option<String>, limit_secs: Option<f64>) -> Outcome {
        let mut tally = Tally::new(self.ask.seq, waiter);
        let outcome = async {
            let is_over = self.follow(&mut tally, limit_secs.unwrap_or(f64::INFINITY)).await?;
            self.catch_up_on_main_line().await;
            match is_over {
                true => self.conclude(&tally).await,
                false => self.give_up(),
            }
        };
        outcome.await.map_err(|failure| match failure.exit {
            Exit::Unreachable => failure.advising("resume", self.resume(), format!("To wait on: {}", self.resume())),
            _ => failure,
        })
    }

    /// False if the time ran out first.
    async fn follow(&mut self, tally: &mut Tally, limit_secs: f64) -> Outcome<bool> {
        let (Ask { room, thread, .. }, mut is_read, started) = (self.ask, true, Instant::now());
        let left_secs = || (limit_secs - started.elapsed().as_secs_f64()).clamp(0.0, USUAL_WAIT_SECS);
        loop {
            let page = self.call(Read::new(room).thread(*thread).after(self.cursor).wait(left_secs())).await?;
            let mut news =
                Vec::from_iter(page.missed.into_iter().filter(|event| event.seq > self.known.max(self.cursor)));
            for event in page.events {
                tally.add(&event);
                if tally.is_answer(&event) {
                    self.answers.retain(|earlier| earlier.ask != event.ask);
                    self.answers.push(event.clone());
                }
                if event.seq > self.known || tally.is_answer(&event) {
                    news.push(event);
                }
            }
            news.sort_by_key(|event| event.seq);
            self.cursor = page.version;
            if !news.is_empty() {
                // With no reader the wait goes on, so that the exit code still tells.
                is_read &= output::print(&match self.session.globals.json {
                    true => text::json(&json!({"events": news})),
                    false => text::events(&news),
                })?;
                if is_read {
                    self.from_main_line.extend(news.iter().filter(|it| it.thread.is_none()).map(|it| it.seq));
                    self.session.take_in(Sight::new(room, Some(*thread), page.version, &news)).await;
                }
            }
            if !page.more && (tally.is_over() || left_secs() == 0.0) {
                return Ok(tally.is_over());
            }
        }
    }

    /// If all that is new there has been printed, the next send there need not be held for it.
    async fn catch_up_on_main_line(&self) {
        let Some(memory) = self.session.memory().filter(|_| !self.from_main_line.is_empty()) else { return };
        let (room, known) = (&self.ask.room, memory.recall(&self.ask.room).version(Some(MAIN_LINE)));
        let Ok(page) = self.session.client.call(&Read::new(room).thread(MAIN_LINE).after(known)).await else { return };
        let is_known = |event: &Event| {
            let has_words = event.content.is_some() || event.kind.is_amendment() || event.kind == EventKind::Interrupt;
            !has_words || event.from == memory.name || self.from_main_line.contains(&event.seq)
        };
        if page.events.iter().chain(&page.missed).all(is_known) {
            self.session.take_in(Sight::new(room, Some(MAIN_LINE), page.version, &page.events)).await;
        }
    }

    fn give_up(&self) -> Outcome {
        output::print(&match self.session.globals.json {
            true => text::json(&json!({"outcome": "timed_out", "resume": self.resume()})),
            false => text::visible(&format!("No outcome yet. To wait on: {}", self.resume())) + "\n",
        })
        .map(|_| Exit::NothingCame)
    }

    async fn conclude(&self, tally: &Tally) -> Outcome {
        let (asks, asked_back) = (self.fetch(&tally.awaited).await?, self.fetch(&tally.asked_back).await?);
        let (exit, outcome) = if !tally.running.is_empty() {
            (Exit::AskedBack, "asked_back")
        } else if asks.iter().any(|ask| ask.state.is_returned()) {
            (Exit::BallReturned, "returned")
        } else if asks.iter().any(|ask| ask.answer.is_none()) {
            (Exit::ClosedUnanswered, "closed")
        } else {
            (Exit::Done, "answered")
        };
        if self.session.globals.json {
            let whole = json!({"outcome": outcome, "asks": asks, "answers": self.answers, "asked_back": asked_back});
            return output::print(&text::json(&whole)).map(|_| exit);
        }
        let write = |name: &str, arguments| self.session.command(name, arguments);
        let mut shown = String::new();
        for ask in asks.iter().filter(|ask| !ask.state.is_running()) {
            shown += &if ask.state.is_returned() { text::ask(ask, &write) } else { text::ask_standing(ask, &write) };
        }
        for ask in &asked_back {
            shown += "You are asked back.\n";
            shown += &if ask.seq > self.known { text::ask_standing(ask, &write) } else { text::ask(ask, &write) };
        }
        if exit == Exit::AskedBack {
            shown += &(text::visible(&format!("Then wait on: {}", self.resume())) + "\n");
        }
        output::print(&shown).map(|_| exit)
    }

    /// The asks as they stand, less what this wait has printed.
    async fn fetch(&self, ids: impl IntoIterator<Item = &String>) -> Outcome<Vec<Ask>> {
        let seen = self.session.memory().is_none().then_some(self.cursor);
        let mut asks = Vec::new();
        for id in ids {
            let mut ask = self.call(GetAsk::new(id)).await?;
            ask.actions.retain(|action| action.name != Read::NAME);
            set_seen(&mut ask.actions, seen);
            if let Some(snapshot) = &mut ask.snapshot {
                snapshot.actions.clone_from(&ask.actions);
                if !self.session.globals.json {
                    snapshot.acked |= snapshot.thread.iter().any(|event| Some(&event.from) == ask.debtor.as_ref());
                    snapshot.thread.retain(|event| event.seq <= self.known);
                    snapshot.missed.retain(|event| event.seq <= self.known || event.seq > self.cursor);
                    snapshot.thread_count = snapshot.thread.len() as i64;
                }
            }
            asks.push(ask);
        }
        Ok(asks)
    }

    async fn call<R: Request>(&self, request: R) -> Outcome<R::Reply> {
        let mut pauses: Option<Pauses> = None;
        loop {
            let error = match self.session.client.call(&request).await {
                Err(error) if error.is_transient() && Time::now() < self.gives_up_at => error,
                settled => return settled.map_err(|error| self.session.explain(error)),
            };
            if pauses.is_none() {
                output::note(&(text::visible(&format!("Still waiting: {error}")) + "\n"));
            }
            tokio::time::sleep(pauses.get_or_insert_default().after(&error)).await;
        }
    }

    fn resume(&self) -> String {
        self.session.command(GetAsk::NAME, Route::arguments(&GetAsk::new(&self.ask.id))) + " --wait"
    }
}
