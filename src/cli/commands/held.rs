//! Keeping a held draft from a new send in its line, which the hub would put in its place.

use crate::{
    MAIN_LINE,
    commands::speech::RoomLine,
    failure::{Failure, Outcome},
    seen::set_seen,
    session::Session,
    wire::*,
    writing::quoted,
};

const REPLACE_A_DRAFT: [&str; 5] = [SendMessage::NAME, PostAsk::NAME, Correct::NAME, Answer::NAME, Claim::NAME];

/// Refuses a request that would discard a draft, unless it says all that the draft does.
pub async fn check_no_draft_is_lost<R: Request>(session: &Session<'_>, place: &RoomLine, request: &R) -> Outcome<()> {
    if !REPLACE_A_DRAFT.contains(&R::NAME) {
        return Ok(());
    }
    let Some(mut draft) = draft_in(session, place).await? else { return Ok(()) };
    let said = serde_json::Value::Object(Route::arguments(request));
    let is_attached =
        |file: &Attachment| said["attachments"].as_array().is_some_and(|ids| ids.contains(&file.id.as_str().into()));
    // A revision keeps its choice, so only a new answer can change that.
    let is_new_verdict =
        draft.choice.is_some() && said["choice"].is_string() && said["ask"].as_str() == draft.ask.as_deref();
    let is_repeated = draft.choice.is_none() && (draft.content.is_empty() || said["content"] == draft.content);
    if (is_new_verdict || is_repeated) && draft.attachments.iter().all(is_attached) {
        return Ok(());
    }
    if session.memory().is_some() {
        // They carry what was seen before the hold.
        set_seen(&mut draft.actions, None);
    }
    let words = if draft.sealed { "encrypted".to_owned() } else { quoted(&draft.content) };
    let mut failure = Failure::draft_waiting(
        &draft.id,
        format!(
            "Not posted, as it would discard your held draft {} ({words}). Post or drop that and then send this again, \
         or give this text to `draft_revise` to take its place.",
            draft.id
        ),
    );
    failure.problem.actions = draft.actions;
    Err(failure)
}

async fn draft_in(session: &Session<'_>, place: &RoomLine) -> Outcome<Option<Draft>> {
    let (mut offset, mut line) = (0, None);
    loop {
        let Drafts { drafts, more } = session.look_up(&ListDrafts::new().offset(offset)).await?;
        if drafts.is_empty() {
            return Ok(None);
        }
        if line.is_none() {
            line = Some(RoomLine::as_the_hub_names_it(session, &place.room, place.line).await?);
        }
        offset += drafts.len() as i64;
        let is_in_line = |draft: &Draft| {
            line.as_ref().is_some_and(|it| it.room == draft.room && it.line == draft.thread.unwrap_or(MAIN_LINE))
        };
        let found = drafts.into_iter().find(is_in_line);
        if found.is_some() || !more {
            return Ok(found);
        }
    }
}
