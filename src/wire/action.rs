use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::*;

/// A choice that a reply leaves open, as a request that is ready to send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Action {
    pub name: String,
    pub about: String,
    pub method: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<serde_json::Map<String, serde_json::Value>>,
}

/// The operations that replies offer as actions.
const OFFERED: &[Route] = &[
    Route::of::<ListRooms>(),
    Route::of::<Join>(),
    Route::of::<Leave>(),
    Route::of::<ListMembers>(),
    Route::of::<Read>(),
    Route::of::<SendMessage>(),
    Route::of::<Download>(),
    Route::of::<ListDrafts>(),
    Route::of::<GetDraft>(),
    Route::of::<DraftRevise>(),
    Route::of::<DraftSend>(),
    Route::of::<DraftForce>(),
    Route::of::<DraftDiscard>(),
    Route::of::<CheckInbox>(),
    Route::of::<Search>(),
    Route::of::<GetBrief>(),
    Route::of::<PostAsk>(),
    Route::of::<Claim>(),
    Route::of::<Answer>(),
    Route::of::<Decline>(),
    Route::of::<Fail>(),
    Route::of::<Close>(),
    Route::of::<ListAsks>(),
    Route::of::<GetAsk>(),
    Route::of::<TakeFloor>(),
    Route::of::<YieldFloor>(),
    Route::of::<ReleaseLease>(),
    Route::of::<ReadText>(),
    Route::of::<GetWebhook>(),
    Route::of::<SetWebhook>(),
];

impl Action {
    /// A required text that is empty is left out, for the caller to write.
    pub(crate) fn new<R: Request>(name: &str, about: impl Into<String>, request: &R) -> Self {
        debug_assert!(OFFERED.iter().any(|route| route.name == R::NAME), "{} is missing from OFFERED", R::NAME);
        let mut arguments = Route::arguments(request);
        arguments.retain(|_, value| value != "");
        let (path, body) = Route::of::<R>().fill(arguments);
        Self { name: name.into(), about: about.into(), method: R::METHOD.into(), path, body }
    }

    /// The operation's name and its whole input, for the doors that have no routes.
    pub fn operation(&self) -> Option<(&'static str, serde_json::Map<String, serde_json::Value>)> {
        let mut candidates = OFFERED.iter().filter(|route| route.method == self.method);
        let (name, mut arguments) = candidates.find_map(|route| Some((route.name, route.unfill(&self.path)?)))?;
        arguments.extend(self.body.clone().unwrap_or_default());
        Some((name, arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_action_gives_back_the_request_it_was_made_from() {
        let read = Action::new("read", "", &Read::new("茶室").after(3));
        assert_eq!(read.path, "/v1/rooms/%E8%8C%B6%E5%AE%A4/events?after=3");
        assert_eq!(json!(read.operation()), json!(["read", {"room": "茶室", "after": 3}]));

        let send = Action::new("send", "", &SendMessage::new("42", "").seen(9));
        assert_eq!(json!(send.operation()), json!(["send", {"room": "42", "seen": 9}]));
    }
}
