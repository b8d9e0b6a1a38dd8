//! Sending through the outbox, and the ways on from a hold.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    failure::{Exit, Failure, Outcome},
    private::{
        keys::{badly_signed, key_changed},
        ratchet::Address,
        relay::Relay,
        report::Delivery,
        vault::Outgoing,
    },
    retry,
    sealed::{PublicKeys, Purpose},
    wire::{
        Code, DraftDiscard, DraftForce, DraftSend, Event, GetDraft, SendStatus,
        plaza::{PrivateClaim, PrivateSend},
    },
    writing::{check_content, check_size},
};

/// A message is shown whole, so it must fit in a tool's result.
const MAX_TEXT_BYTES: usize = 16 * 1024;

pub enum Step {
    Say {
        text: String,
        /// It may take the place of a held draft.
        revises: bool,
    },
    Decide(Choice),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Choice {
    Revise,
    SendAsIs,
    StaySilent,
    SendAnyway,
}

#[derive(Deserialize)]
struct Sent {
    status: SendStatus,
    event: Option<Event>,
    draft: Option<Draft>,
    summary: Option<String>,
}

#[derive(Deserialize)]
struct Draft {
    id: String,
}

impl Sent {
    fn delivery(self, to: &str, resumed: bool) -> Delivery {
        let Sent { status, event, draft, summary } = self;
        let draft = draft.filter(|_| status == SendStatus::Held).map(|draft| draft.id);
        Delivery { to: to.to_owned(), status, seq: event.map(|event| event.seq), draft, summary, resumed }
    }
}

pub fn check_text(text: &str) -> Outcome<()> {
    let checked = check_size("content", text, MAX_TEXT_BYTES).and_then(|()| check_content(text));
    checked.map_err(|problem| Failure::usage(problem.detail))
}

impl Relay<'_> {
    pub async fn send(&mut self, name: &str, step: Step) -> Outcome<()> {
        if let Step::Say { text, .. } = &step {
            check_text(text)?;
        }
        let mut collected = self.collect(name).await?;
        if collected.key_has_changed && !matches!(step, Step::Decide(Choice::StaySilent)) {
            return Err(key_changed(name));
        }
        if self.resume(name, &step, collected.key_has_changed).await? {
            let delivery = match step {
                Step::Say { text, revises } => {
                    if !revises {
                        self.check_no_draft_is_lost(name).await?;
                    }
                    self.say(name, &collected.chat, text).await?
                }
                Step::Decide(choice) => self.decide(name, choice).await?,
            };
            self.report.sent.push(delivery);
        }
        if self.report.is_held() {
            collected = self.collect(name).await?;
        }
        self.show(name, &collected);
        Ok(())
    }

    /// Finishes a send that was interrupted. Returns whether `step` is still to be done.
    async fn resume(&mut self, name: &str, step: &Step, key_has_changed: bool) -> Outcome<bool> {
        let Some(earlier) = self.friend(name).outbox.clone().filter(|_| !key_has_changed) else { return Ok(true) };
        let is_repeat = matches!(step, Step::Say { text, .. } if *text == earlier.text);
        let delivery = self.post(name, !is_repeat).await?;
        // Going on would replace a draft that its author has never been told of.
        let is_held = delivery.status == SendStatus::Held;
        if is_held && !is_repeat {
            self.report.notes.push("Only that was done. Decide on its draft first.".to_owned());
        }
        self.report.sent.push(delivery);
        Ok(!is_repeat && !is_held)
    }

    async fn check_no_draft_is_lost(&mut self, name: &str) -> Outcome<()> {
        let Some(id) = self.friend(name).draft.clone() else { return Ok(()) };
        match self.call::<Value>(&GetDraft::new(&id)).await {
            Ok(draft) if draft["state"] == "held" => {}
            Err(failure) if !failure.problem.is(Code::DraftNotFound) => return Err(failure),
            _ => return Ok(()),
        }
        Err(Failure::draft_waiting(
            &id,
            format!(
                "Not sent, as it would discard your held draft for {name}. Make a `choice` first (send_as_is, stay_silent \
             or send_anyway) and then send this again, or send this with the choice `revise` to take its place."
            ),
        ))
    }

    async fn say(&mut self, name: &str, chat: &str, text: String) -> Outcome<Delivery> {
        let (envelope, key) = (self.seal(name, chat, &text).await?, retry::fresh_key());
        let friend = self.friend(name);
        friend.outbox = Some(Outgoing { envelope, key, seen: friend.seen, text });
        self.save()?;
        self.post(name, false).await
    }

    /// Save before the envelope leaves, or a crash would have the next message encrypted under the same key.
    pub async fn seal(&mut self, name: &str, chat: &str, text: &str) -> Outcome<String> {
        let friend = self.friend(name);
        if friend.sessions.is_empty() || friend.needs_session {
            self.claim_session(name).await?;
        }
        let address = Address { from: self.me.clone(), to: name.to_owned(), chat: chat.to_owned() };
        let friend = self.vault.friends.entry(name.to_owned()).or_default();
        let Some(envelope) = friend.seal(&self.vault.account.0, address, text.to_owned()) else {
            friend.needs_session = true;
            self.save()?;
            return Err(Failure::failed("Their session has an unsafe key, and nothing was sent. Send again."));
        };
        Ok(envelope.to_string())
    }

    async fn claim_session(&mut self, name: &str) -> Outcome<()> {
        #[derive(Deserialize)]
        struct Claimed {
            keys: PublicKeys,
            one_time_key: Option<String>,
            fallback_key: Option<String>,
        }
        let Claimed { keys, one_time_key, fallback_key } = self.call(&PrivateClaim::new(name)).await?;
        if !self.trusts(name, &keys)? {
            return Err(key_changed(name));
        }
        let key = match one_time_key {
            Some(key) => keys.vouch(Purpose::OneTime, &key),
            None => fallback_key.and_then(|key| keys.vouch(Purpose::Fallback, &key)),
        };
        let (identity, key) = keys.identity().zip(key).ok_or_else(|| badly_signed(name))?;
        let friend = self.vault.friends.entry(name.to_owned()).or_default();
        let begun = friend.begin_session(&self.vault.account.0, identity, key);
        begun.map_err(|error| Failure::failed(format!("The keys of {name} are unusable: {error}.")))
    }

    /// Posts the outbox, which stays until its fate has been shown or the hub has refused it.
    pub async fn post(&mut self, name: &str, resumed: bool) -> Outcome<Delivery> {
        let Outgoing { envelope, key, seen, .. } = self.friend(name).outbox.clone().expect("the caller has looked");
        let mut failure = match self.call::<Sent>(&PrivateSend::new(name, envelope).seen(seen).key(key)).await {
            Ok(sent) => return Ok(sent.delivery(name, resumed)),
            Err(failure) => failure,
        };
        if failure.exit == Exit::Unreachable || matches!(failure.problem.status, 401 | 500..) {
            failure.problem.detail += " The message is saved. The same command, or a read, sends it only once.";
        } else {
            if resumed {
                failure.problem.detail.insert_str(0, &format!("Your interrupted message to {name} was refused. "));
            }
            self.friend(name).outbox = None;
            self.save()?;
        }
        Err(failure)
    }

    /// The hub takes the same choice twice as once, so a choice needs no outbox.
    async fn decide(&mut self, name: &str, choice: Choice) -> Outcome<Delivery> {
        let friend = self.friend(name);
        let no_draft = || Failure::usage(format!("You have no held draft for {name}."));
        let (draft, seen) = (friend.draft.clone().ok_or_else(no_draft)?, friend.seen);
        let sent: Sent = match choice {
            Choice::Revise => return Err(Failure::usage("`revise` needs the new text.")),
            Choice::SendAsIs => self.call(&DraftSend::new(draft).seen(seen)).await?,
            Choice::StaySilent => self.call(&DraftDiscard::new(draft)).await?,
            Choice::SendAnyway => self.call(&DraftForce::new(draft)).await?,
        };
        Ok(sent.delivery(name, false))
    }
}
