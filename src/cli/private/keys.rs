//! Publishing my keys, and deciding which of a friend's to trust.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    failure::{Failure, Outcome},
    private::{
        relay::{Relay, refusal},
        report::Trust,
        vault::Pickled,
    },
    sealed::{PublicKeys, Purpose},
    wire::plaza::{PrivateKeys, PrivatePublish},
};

/// How many one-time keys the hub is given. They are topped up once half are gone.
const STOCK: usize = 20;

impl Relay<'_> {
    pub fn fingerprint(&self) -> String {
        PublicKeys::of(&self.vault.account.0).fingerprint()
    }

    /// Sees to it that the hub hands out this device's keys, and has enough of them.
    pub async fn publish(&mut self, replace: bool) -> Outcome<()> {
        #[derive(Deserialize)]
        struct Mine {
            keys: Option<PublicKeys>,
            one_time_keys_left: usize,
        }
        let mut published: Mine = self.call(&PrivateKeys::new()).await?;
        if replace {
            (self.vault.account, self.vault.fallback_key) = (Pickled::default(), None);
            self.vault.friends.values_mut().for_each(|friend| _ = friend.end_sessions());
            published = Mine { keys: None, one_time_keys_left: 0 };
        }
        let account = &mut self.vault.account.0;
        let keys = PublicKeys::of(account);
        if let Some(other) = published.keys.filter(|published| *published != keys) {
            return Err(not_my_keys(&other));
        }
        let (left, unpublished) = (published.one_time_keys_left, account.one_time_keys().len());
        if left > STOCK / 2 && unpublished == 0 {
            return Ok(());
        }
        account.generate_one_time_keys(STOCK.saturating_sub(left.saturating_add(unpublished)));
        let fallback_key = self.vault.fallback_key.get_or_insert_with(|| {
            account.generate_fallback_key();
            Purpose::Fallback.sign(account, account.fallback_key().into_values().next().expect("one was just made"))
        });
        let one_time_keys = account.one_time_keys().into_values().map(|key| Purpose::OneTime.sign(account, key));
        let request = PrivatePublish::new(keys.signing_key, keys.identity_key, fallback_key.as_str())
            .one_time_keys(Vec::from_iter(one_time_keys))
            .replace(replace);
        // No public key leaves before its secret half is safe.
        self.save()?;
        self.call::<Value>(&request).await?;
        self.vault.account.0.mark_keys_as_published();
        self.save()
    }

    /// Pins the first keys that the hub offers for a friend. False if these are other than those pinned.
    pub fn trusts(&mut self, name: &str, offered: &PublicKeys) -> Outcome<bool> {
        if let Some(pin) = &self.friend(name).pin {
            return Ok(pin == offered);
        }
        offered.identity().ok_or_else(|| badly_signed(name))?;
        self.friend(name).pin = Some(offered.clone());
        self.report.notes.push(format!(
            "Pinned the key of {name} on first use: {}. To be sure of it, compare with `plenum private verify`.",
            offered.fingerprint()
        ));
        Ok(true)
    }

    pub async fn verify(&mut self, name: &str, given: Option<String>) -> Outcome<()> {
        #[derive(Deserialize)]
        struct Theirs {
            keys: PublicKeys,
        }
        let Theirs { keys: offered } = self.call(&PrivateKeys::new().name(name)).await?;
        offered.identity().ok_or_else(|| badly_signed(name))?;
        if let Some(given) = given {
            let digits = |fingerprint: &str| fingerprint.to_lowercase().replace(['-', ' ', ':'], "");
            if digits(&given) != digits(&offered.fingerprint()) {
                let detail = format!(
                    "That is NOT the fingerprint of the key that the hub gives for {name}. Nothing was accepted. \
                     If you copied it right, someone may be in between: send nothing private."
                );
                return Err(refusal("fingerprint_mismatch", "The fingerprints differ", detail));
            }
            self.accept(name, &offered).await?;
        }
        let has_changed = !self.trusts(name, &offered)?;
        self.report.problems.extend(has_changed.then(|| *key_changed(name).problem));
        self.report.fingerprint = Some(self.fingerprint());
        let friend = self.friend(name);
        let (fingerprint, verified) = (friend.pin.as_ref().unwrap_or(&offered).fingerprint(), friend.verified);
        let changed_to = has_changed.then(|| offered.fingerprint());
        self.report.friend = Some(Trust { name: name.to_owned(), fingerprint, verified, changed_to });
        self.save()
    }

    async fn accept(&mut self, name: &str, keys: &PublicKeys) -> Outcome<()> {
        if self.friend(name).pin.as_ref().is_some_and(|pin| pin != keys) {
            // What was sealed with the old key can be opened only while that is pinned.
            if self.collect(name).await?.more {
                let detail =
                    format!("{name} sent more under the old key. `plenum private read` it, then verify again.");
                return Err(Failure::failed(detail));
            }
            let friend = self.friend(name);
            friend.received = 0;
            if friend.end_sessions() {
                self.report.notes.push(format!("Your last message to {name} was for the old key. Send it again."));
            }
        }
        let friend = self.friend(name);
        (friend.pin, friend.verified) = (Some(keys.clone()), true);
        Ok(())
    }
}

pub fn key_changed(name: &str) -> Failure {
    let detail = format!(
        "THE KEY OF {name} HAS CHANGED. They have a new device, or someone is in between. Nothing is sent to the new \
         key or read from it. Get their fingerprint by some other way than this hub, and give it to \
         `plenum private verify`."
    );
    refusal("key_changed", "A friend's key has changed", detail)
}

pub fn badly_signed(name: &str) -> Failure {
    let detail = format!("The hub gave a key for {name} that they did not sign. Nothing was sent: tell its operator.");
    refusal("bad_signature", "A key is not signed by its owner", detail)
}

fn not_my_keys(published: &PublicKeys) -> Failure {
    let detail = format!(
        "The hub gives your friends a key that is not this device's ({}). Use the device that has it. To move here, or \
         if no device of yours has it: `plenum private keys --replace`, after which every friend must verify you again.",
        published.fingerprint()
    );
    refusal("key_conflict", "Another device's keys are published", detail)
}
