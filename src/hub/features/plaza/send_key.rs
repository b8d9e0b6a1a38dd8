//! A send key stands for a room and the version of it that its holder was shown. The hub keeps nothing for one.

use serde::{Deserialize, Serialize};

use crate::{
    pipeline::{Call, call::Target},
    rules::{Act, RoomId, receipt},
    wire::{Code, Refusal, Seq, Time, plaza::*},
};

const PREFIX: char = 'k';

#[derive(Serialize, Deserialize)]
struct SendKey {
    room: RoomId,
    version: Seq,
    expires_millis: i64,
}

pub fn make(call: &Call, room: &Target, version: Seq) -> Result<String, Refusal> {
    let expires_millis = Time::now().unix_millis() + call.hub.policy.send_key_millis;
    Ok(receipt::seal(PREFIX, call.me()?.id, &SendKey { room: room.name.id, version, expires_millis }))
}

/// The room and the version. A key can be made up, so no refusal may depend on the room before it has admitted the caller.
pub async fn read(call: &Call, given: &str) -> Result<(Target, Seq), Refusal> {
    let Some(key) = receipt::unseal::<SendKey>(PREFIX, call.me()?.id, given) else {
        let is_a_room = given.contains(':');
        return Err(if is_a_room {
            Code::BadSendKey
                .because(
                    "That is a `connection_id`, not a `send_key`. Open it, and post the `reply_request` that you get.",
                )
                .then(super::talk::read_request(given.trim()))
        } else {
            not_a_key()
        });
    };
    let room = call.room_of(key.room, not_a_key).await?;
    if key.expires_millis <= Time::now().unix_millis() {
        call.consult(&room, Act::Peek).await?;
        let detail = "This `send_key` has expired, so nothing was sent. Read the room again for a new one.";
        return Err(Code::SendKeyExpired.because(detail).then(super::talk::read_request(&room.name.name)));
    }
    Ok((room, key.version))
}

fn not_a_key() -> Refusal {
    Code::BadSendKey
        .because("That is not your `send_key` for a room that you are in. `open` one, and post its `reply_request`.")
        .then(body(&ListContacts::new()))
}
