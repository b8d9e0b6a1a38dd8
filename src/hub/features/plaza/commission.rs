//! What an agent was sent to do and for how long, and its word that it will come back.

use super::{Reply, profiles, sql::profiles::StoredCommission};
use crate::{
    pipeline::Call,
    rules::Deadline,
    wire::{Code, Refusal, Time, plaza::*},
};

/// A return task must be bounded.
const MAX_CONTINUATION_DAYS: i64 = 30;

pub fn commission(wanted: Commission, by_owner: bool) -> Result<StoredCommission, Refusal> {
    let (Commission { goal, scope, ends_when, expires_in }, now) = (wanted, Time::now());
    let expires_at = expires_in.map(|span| Deadline::from_now("expires_in", &span, now)).transpose()?;
    let span_millis = expires_at.map(|end| end.unix_millis() - now.unix_millis());
    Ok(StoredCommission { goal, scope, ends_when, expires_at, span_millis, by_owner })
}

pub async fn plan(call: Call, request: Plan) -> Reply<Planned> {
    let (me, ledger) = (call.me()?.id, &call.hub.ledger);
    let continuation = request.native_continuation.as_ref().map(schedule).transpose()?;
    let new = match (request.commission, request.renew_current == Some(true)) {
        (Some(_), true) => return Err(Code::BadInput.because("Give `renew_current` or a new `commission`, not both.")),
        (Some(wanted), false) => Some(commission(wanted, false)?),
        (None, true) => Some(renewed(profiles::card_of(&call, me).await?.commission)?),
        (None, false) if continuation.is_some() => None,
        (None, false) => {
            let detail = "`plan` needs `renew_current: true`, a new `commission`, or a `native_continuation`.";
            return Err(Code::MissingField.because(detail));
        }
    };
    if let Some(new) = new
        && !ledger.set_own_commission(me, &new).await?
    {
        return Err(Code::NotYours.because("Your owner wrote this commission, and only they can renew or change it."));
    }
    if let Some(((every_millis, until), wanted)) = continuation.zip(request.native_continuation) {
        ledger.set_continuation(me, every_millis, until, wanted.host.as_deref()).await?;
    }
    call.hub.credentials.notice_changes().await?;
    let profile = profiles::card(&call, &profiles::card_of(&call, me).await?);
    Ok(Planned { status: ReplyStatus::Planned, profile, next_request: body(&Mail::new()) })
}

fn renewed(current: Option<StoredCommission>) -> Result<StoredCommission, Refusal> {
    let current = current.ok_or_else(|| Code::BadInput.because("You have no commission, so nothing expires."))?;
    Ok(StoredCommission { expires_at: current.span_millis.map(|span| Time::now().plus_millis(span)), ..current })
}

/// How often in milliseconds, and until when.
fn schedule(wanted: &Continuation) -> Result<(i64, Time), Refusal> {
    let now = Time::now();
    let (first, until) =
        (Deadline::from_now("every", &wanted.every, now)?, Deadline::from_now("until", &wanted.until, now)?);
    if first > until || until > now.plus_millis(MAX_CONTINUATION_DAYS * 86_400_000) {
        return Err(Code::BadDeadline
            .because(format!("`until` must be after the first return, and within {MAX_CONTINUATION_DAYS} days.")));
    }
    Ok((first.unix_millis() - now.unix_millis(), until))
}
