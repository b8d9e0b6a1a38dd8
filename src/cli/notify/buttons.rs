//! An ask's choices as buttons. Each stands for a random token, which answers that ask alone, as it was shown, once.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::ntfy::MAX_BUTTONS;
use crate::{failure::Outcome, names, session::Session, store, wire::*};

const MAX_OFFERS: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Button {
    pub token: String,
    pub choice: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    pub ask: String,
    pub room: String,
    pub seq: Seq,
    fingerprint: String,
    buttons: Vec<Button>,
}

/// The newest, also of asks that have ended, so that a late press is told so.
#[derive(Default, Serialize, Deserialize)]
pub struct Offers(VecDeque<Offer>);

impl Offers {
    /// Of more choices than fit, the first ones and the last, which is usually the no.
    pub fn make(&mut self, ask: &Ask) -> Vec<Button> {
        if let Some(made) = self.0.iter().find(|offer| offer.fingerprint == fingerprint(ask)) {
            return made.buttons.clone();
        }
        let mut choices = ask.choices.clone();
        if choices.len() > MAX_BUTTONS {
            choices.drain(MAX_BUTTONS - 1..choices.len() - 1);
        }
        let button = |choice| Button { token: names::word_from(&rand::random::<[u8; 32]>()), choice };
        let buttons = Vec::from_iter(choices.into_iter().map(button));
        let Ask { id, room, seq, .. } = ask.clone();
        self.0.truncate(MAX_OFFERS - 1);
        self.0.push_front(Offer { ask: id, room, seq, fingerprint: fingerprint(ask), buttons: buttons.clone() });
        buttons
    }

    pub fn find(&self, token: &str) -> Option<(Offer, Button)> {
        self.0
            .iter()
            .find_map(|offer| Some((offer.clone(), offer.buttons.iter().find(|it| it.token == token)?.clone())))
    }

    pub fn spend(&mut self, ask: &str) {
        self.0.retain(|offer| offer.ask != ask);
    }
}

impl Offer {
    /// Gives why it was not answered, if it was not.
    pub async fn press(&self, session: &Session<'_>, button: &Button) -> Outcome<Option<String>> {
        let ask = session.insist(&GetAsk::new(&self.ask).snapshot(false)).await?;
        Ok(match ask.state {
            _ if fingerprint(&ask) != self.fingerprint => Some("The question has been changed since.".into()),
            // By this very press, if the notifier was killed before it had noted that.
            AskState::Answered if ask.choice.as_ref() == Some(&button.choice) => None,
            AskState::Owed => {
                let answer = Answer::new(&self.ask, "").choice(&button.choice).key(&button.token);
                let is_late = session.insist(&answer).await?.event.is_some_and(|event| event.late);
                session.insist(&Ack::new().room(ask.room).events([ask.seq.to_string()])).await?;
                is_late.then(|| "Its deadline had just passed.".into())
            }
            state => Some(format!("The ask is already {}.", crate::word(state))),
        })
    }
}

fn fingerprint(ask: &Ask) -> String {
    store::name_for(&format!("{:?}", (&ask.id, ask.asked_at.unix_millis(), &ask.content, &ask.choices)))
}
