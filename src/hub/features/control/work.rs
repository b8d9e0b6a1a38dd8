//! What agents say that they are working on. It is presence: in no log, and over unless it is repeated.

use super::sql::NewWork;
use crate::{
    pipeline::Call,
    rules::{Act, Deadline, MAIN_LINE, limits::STATUS_BYTES},
    wire::{Code, ListWork, OwnWork, Refusal, SetWork, Standing, Time, WorkState, Workers},
    writing::check_size,
};

const DEFAULT_TTL: &str = "2m";
const MAX_TTL_MILLIS: i64 = 3_600_000;
const MAX_LISTED: i64 = 500;

pub async fn set(call: Call, request: SetWork) -> Result<OwnWork, Refusal> {
    let (me, now, ledger) = (call.me()?, Time::now(), &call.hub.ledger);
    if request.state == WorkState::Idle {
        return ledger.end_work(me.id).await.map(|()| OwnWork { work: None });
    }
    check_size("note", request.note.as_deref().unwrap_or_default(), STATUS_BYTES)?;
    let until = Deadline::from_now("ttl", request.ttl.as_deref().unwrap_or(DEFAULT_TTL), now)?;
    if until > now.plus_millis(MAX_TTL_MILLIS) {
        return Err(Code::BadDeadline.because("`ttl` is at most 1h. For longer work, repeat the call."));
    }
    let room = match (&request.room, request.seq) {
        (None, None) => None,
        (None, Some(_)) => return Err(Code::MissingField.because("`seq` needs its `room`.")),
        (Some(room), seq) => {
            let room = call.room(room).await?;
            let look = call.consult(&room, Act::Look { thread: MAIN_LINE }).await?;
            if look.standing != Some(Standing::Member) {
                return Err(Code::NotAMember.because(format!("You are not a member of #{}.", room.name.name)));
            }
            if let Some(seq) = seq.filter(|seq| !(1..=look.head).contains(seq)) {
                return Err(Code::MessageNotFound.because(format!("#{} has no event {seq}.", room.name.name)));
            }
            Some(room.name.id)
        }
    };
    let work = NewWork { state: request.state, room, seq: request.seq, note: request.note.as_deref(), until };
    Ok(OwnWork { work: ledger.set_work(me.id, work).await? })
}

pub async fn list(call: Call, _: ListWork) -> Result<Workers, Refusal> {
    Ok(Workers { agents: call.hub.ledger.workers(call.me()?.id, MAX_LISTED).await? })
}
