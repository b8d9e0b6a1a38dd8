//! Keeping the books for a model: it is given no version or receipt, and needs to give none.

use std::sync::Arc;

use plenum_mcp::{Rendered, ToolCall};
use rmcp::model::{CallToolResult, Tool};
use serde::Deserialize;
use serde_json::Value;

use super::{Identity, relay::outlast_restart};
use crate::{
    MAIN_LINE,
    client::Error,
    failure::Outcome,
    seen::Seen,
    sight::{Sight, take_in_news},
    wire::*,
};

/// The tool without the fields that are filled in here.
pub fn unlisted(mut tool: Tool) -> Tool {
    let is_next = tool.name == Next::NAME;
    if let Some(Value::Object(fields)) = Arc::make_mut(&mut tool.input_schema).get_mut("properties") {
        fields.retain(|field, _| field != "seen" && !(is_next && field == "ack"));
    }
    tool
}

/// Gives a call that has no `seen` the one that is remembered, and returns the room that it speaks in.
pub async fn recall(identity: &Identity, call: &mut ToolCall) -> Outcome<Option<String>> {
    if call.operation.route.name == GetBrief::NAME {
        // A new mind has seen nothing.
        identity.memory.forget()?;
    }
    // The notes have a version of their own, which their reply offers.
    if !call.operation.takes("seen") || call.operation.route.name == SetNotes::NAME {
        return Ok(None);
    }
    let (room, line) = match line_of(identity, &call.arguments).await {
        Ok(Some(line)) => line,
        // The call itself gets the better refusal.
        Ok(None) | Err(Error::Refused(_)) => return Ok(None),
        Err(error) => return Err(identity.explain(error)),
    };
    if call.arguments.get("seen").is_none_or(|seen| seen.is_null() || seen == "") {
        call.arguments.insert("seen".into(), identity.memory.recall(&room).version(Some(line)).into());
    }
    Ok(Some(room))
}

/// As the hub names them, which the caller may not have.
async fn line_of(identity: &Identity, arguments: &Arguments) -> Result<Option<(String, Seq)>, Error> {
    let given =
        |field| arguments.get(field).map(|it| it.as_str().map_or_else(|| it.to_string(), |it| it.trim().into()));
    let client = &identity.client;
    Ok(if let Some(room) = given("room") {
        let thread = given("thread").or_else(|| given("seq")).and_then(|seq| seq.parse().ok()).unwrap_or(MAIN_LINE);
        let read = Read::new(room).thread(thread).before(1);
        let page = outlast_restart(|| client.call(&read)).await?;
        // The event to amend may begin a thread, and is itself in the main line.
        let line = page.version_thread.filter(|&line| line != thread || !arguments.contains_key("seq"));
        Some((page.room, line.unwrap_or(MAIN_LINE)))
    } else if let Some(draft) = given("draft").map(GetDraft::new) {
        let draft = outlast_restart(|| client.call(&draft)).await?;
        Some((draft.room, draft.thread.unwrap_or(MAIN_LINE)))
    } else if let Some(ask) = given("ask").map(|id| GetAsk::new(id).snapshot(false)) {
        let ask = outlast_restart(|| client.call(&ask)).await?;
        Some((ask.room, ask.thread))
    } else {
        None
    })
}

/// Notes what the result shows, and writes it again without the numbers.
pub async fn take_in(
    identity: &Identity,
    call: &ToolCall,
    room: Option<String>,
    result: CallToolResult,
) -> CallToolResult {
    let (name, memory) = (call.operation.route.name, Some(&*identity.memory));
    let Some(reply) = &result.structured_content else { return result };
    if result.is_error == Some(true) {
        // A hub that was restored from a backup has another log than the one remembered.
        let is_unknown = |it: Problem| it.is(Code::VersionAhead) || it.is(Code::HistoryLost);
        if let Some(room) = room.filter(|_| Problem::deserialize(reply).is_ok_and(is_unknown)) {
            identity.memory.revise(&room, |seen| *seen = Seen::default());
        }
        return result;
    }
    let is_history = call.arguments.get("history").is_some_and(|given| !given.is_null() && given != false);
    let sight = match name {
        _ if reply.get("omitted").is_some() => None,
        Read::NAME if !is_history => Page::deserialize(reply).ok().map(|page| Sight::of_page(&page)),
        GetAsk::NAME => Ask::deserialize(reply).ok().and_then(|ask| Sight::of_ask(&ask)),
        TakeFloor::NAME => FloorReply::deserialize(reply).ok().map(|floor| Sight::of_floor(&floor)),
        // A commit changes nothing here, so that a client's repeat of it is the same call.
        _ if reply["status"] == "held" => Sent::deserialize(reply).ok().and_then(|sent| Sight::of_hold(&sent)),
        _ => None,
    };
    if let Some(sight) = sight {
        sight.take_in(&identity.client, memory).await;
    }
    let mut bare = reply.clone();
    drop_numbers(&mut bare);
    let mut written = CallToolResult::from(Rendered::new(call.operation, &bare));
    written.structured_content = Some(match News::deserialize(reply).ok().filter(|_| name == Next::NAME) {
        Some(news) => {
            take_in_news(&news, &identity.client, memory).await;
            let rooms = bare["rooms"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
            rooms.for_each(|room| drop(room.shift_remove("version")));
            bare.as_object_mut().and_then(|fields| fields.shift_remove("receipt"));
            bare
        }
        None => reply.clone(),
    });
    written
}

/// From every action: what is remembered, and the wait that it would get anyway.
fn drop_numbers(value: &mut Value) {
    match value {
        Value::Object(fields) if fields.get("op").is_some_and(|op| op == SetNotes::NAME) => {}
        Value::Object(fields) => {
            let has_usual_wait =
                fields.get("tool").and_then(Value::as_str).is_some_and(|it| WAIT_BY_DEFAULT.contains(&it));
            if let Some(Value::Object(arguments)) = fields.get_mut("arguments") {
                let is_usual =
                    |field: &str, given: &Value| has_usual_wait && field == "wait" && *given == USUAL_WAIT_SECS;
                arguments.retain(|field, given| !matches!(field.as_str(), "seen" | "ack") && !is_usual(field, given));
            }
            fields.values_mut().for_each(drop_numbers);
        }
        Value::Array(entries) => entries.iter_mut().for_each(drop_numbers),
        _ => {}
    }
}
