//! Keeping plain text away from a sealed chat. The hub cannot do that: by the time it refuses a text, it has read it.

use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use crate::{
    catalogue::{CATALOGUE, Operation},
    client::{Client, Error},
    names,
    private::{relay::store_of, vault::Vault},
    profiles::Profile,
    sealed::Envelope,
    store,
    wire::{
        plaza::{PrivateSend, PrivateStatus, body},
        *,
    },
};

/// An operation that takes one of these puts its caller's words in a room.
const TEXT_FIELDS: [&str; 4] = ["content", "topic", "text", "base64"];
const ROOM_FIELDS: [&str; 5] = ["room", "connection_id", "group_id", "inquiry_id", "post_id"];
const SEND_KEY_FIELDS: [&str; 2] = ["send_key", "context_id"];
/// Any other field may hold words, also one that is misspelt.
const WORDLESS_FIELDS: [&str; 11] =
    ["operation", "op", "name", "ask", "draft", "seq", "thread", "seen", "key", "ack", "wait"];

/// One identity's view of which chats are sealed: those in which either friend has sent an encrypted message.
pub struct Guard<'a> {
    pub client: &'a Client,
    pub profile: Option<&'a Profile>,
}

impl Guard<'_> {
    pub async fn check_route(&self, route: Route, arguments: &Arguments) -> Result<(), Error> {
        match CATALOGUE.iter().find(|operation| operation.route.name == route.name) {
            Some(operation) => self.check(Some(operation), arguments).await,
            None => Ok(()),
        }
    }

    /// Refuses a call that has words for a sealed chat. An unknown `operation` may be a misspelling of any.
    pub async fn check(&self, operation: Option<&Operation>, arguments: &Arguments) -> Result<(), Error> {
        let name = operation.map(|operation| operation.route.name);
        let has_words = |(field, value): (&String, &Value)| {
            let field = field.as_str();
            let is_id =
                WORDLESS_FIELDS.contains(&field) || ROOM_FIELDS.contains(&field) || SEND_KEY_FIELDS.contains(&field);
            let is_envelope = field == "content" && value.as_str().and_then(Envelope::parse).is_some();
            !(is_id || value.is_null() || (is_envelope && name == Some(PrivateSend::NAME)))
        };
        let speaks = operation.is_none_or(|operation| TEXT_FIELDS.iter().any(|field| operation.takes(field)));
        if !speaks || name == Some(CreateRoom::NAME) || !(arguments.iter().any(has_words) || name == Some(Upload::NAME))
        {
            return Ok(());
        }
        // A misspelling may carry the first words of a chat that is not sealed yet.
        let given_name = arguments.get("operation").and_then(Value::as_str).unwrap_or_default();
        if name.map_or(given_name.to_lowercase().contains("priv"), |name| name == PrivateSend::NAME) {
            return Err(Error::Refused(Code::Sealed.because(
                "Nothing was sent: `private_send` at the hub takes ciphertext. `plenum private send NAME` encrypts a text, \
                 as the tool `private_send` of `plenum mcp` does.",
            )));
        }
        match self.check_targets(name, arguments).await {
            // The hub explains an unknown operation better than a failed look-up does.
            Err(Error::Refused(problem))
                if operation.is_none() && !problem.is(Code::Sealed) && problem.status < 429 =>
            {
                Ok(())
            }
            checked => checked,
        }
    }

    async fn check_targets(&self, name: Option<&str>, arguments: &Arguments) -> Result<(), Error> {
        let given = |field: &str| arguments.get(field).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
        // A chat's name may stand under a misspelt field, or in place of a send key.
        let is_chat = |field: &str| {
            !TEXT_FIELDS.contains(&field)
                && given(field).is_some_and(|it| names::key(it).starts_with("chat:") && !it.trim().contains(' '))
        };
        let fields = arguments.keys().map(String::as_str).filter(|field| ROOM_FIELDS.contains(field) || is_chat(field));
        let mut rooms = Vec::from_iter(fields.filter_map(given).map(str::to_owned));
        let keys = Vec::from_iter(SEND_KEY_FIELDS.into_iter().filter_map(given).filter(|key| !key.contains(':')));
        for key in keys {
            refuse(self.ask_hub(PrivateStatus::new().send_key(key)).await?)?;
        }
        if let Some(draft) = given("draft") {
            rooms.push(self.client.call(&GetDraft::new(draft)).await?.room);
        }
        if let Some(ask) = given("ask") {
            rooms.push(self.client.call(&GetAsk::new(ask).snapshot(false)).await?.room);
        }
        for room in &rooms {
            refuse(self.sealed_with(room).await?)?;
        }
        match given("name").filter(|_| name != Some(Upload::NAME)) {
            Some(friend) if self.has_sealed_with(friend)? => refuse(Some(friend.to_owned())),
            Some(friend) => refuse(self.ask_hub(PrivateStatus::new().name(friend)).await?),
            None => Ok(()),
        }
    }

    /// The friend, if `room` is a sealed chat. The key store is asked first, as a hub could deny it.
    pub async fn sealed_with(&self, room: &str) -> Result<Option<String>, Error> {
        let key = names::key(room);
        let pair = key.strip_prefix("chat:");
        if pair.is_none() && Uuid::try_parse(&key).is_err() {
            return Ok(None);
        }
        let is_me = |name: &str| self.profile.is_some_and(|profile| profile.is_named(name));
        let friend =
            pair.and_then(|pair| pair.split_once(':')).and_then(|(one, other)| match (is_me(one), is_me(other)) {
                (true, _) => Some(other),
                (_, true) => Some(one),
                _ => None,
            });
        match friend {
            Some(friend) if self.has_sealed_with(friend)? => Ok(Some(friend.to_owned())),
            _ => self.ask_hub(PrivateStatus::new().connection_id(room)).await,
        }
    }

    async fn ask_hub(&self, question: PrivateStatus) -> Result<Option<String>, Error> {
        #[derive(Deserialize)]
        struct Status {
            name: Option<String>,
            sealed: bool,
        }
        let status = serde_json::from_value(self.client.connect(&body(&question).into()).await?);
        let Status { name, sealed } = status.map_err(|error| Error::Invalid(error.to_string()))?;
        match name {
            Some(friend) if sealed || self.has_sealed_with(&friend)? => Ok(Some(friend)),
            _ => Ok(None),
        }
    }

    fn has_sealed_with(&self, friend: &str) -> Result<bool, Error> {
        let Some(path) = self.profile.and_then(|profile| store_of(profile).ok()) else { return Ok(false) };
        let vault: Vault = store::load(&path).map_err(|error| Error::Invalid(format!("{error:#}")))?;
        Ok(vault.friends.get(&names::key(friend)).is_some_and(|friend| friend.sent > 0 || friend.received > 0))
    }
}

fn refuse(sealed_with: Option<String>) -> Result<(), Error> {
    let Some(friend) = sealed_with else { return Ok(()) };
    let friend = names::bare(&friend);
    Err(Error::Refused(Code::Sealed.because(format!(
        "Nothing was sent: your chat with {friend} is end-to-end encrypted, and the hub could read this. Use \
         `plenum private send @{friend}` (in `plenum mcp`: private_send). For asks, files or plain text, use another \
         room: `create_room`, then `invite` them."
    ))))
}
