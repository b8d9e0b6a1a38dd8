//! Keeping a result within what clients accept, about 20,000 tokens, without losing the way to the rest.

use rmcp::model::CallToolResult;
use serde_json::Value;

use plenum_mcp::{MAX_BYTES, Rendered, ToolCall, plaza};

use super::super::connect;
use crate::{
    catalogue::Input,
    pipeline::Call,
    rules::{IdKind, POST_SEQ},
    wire::{Action, ActionForm, Download, GetBrief, Next, ReadText, Refusal, Request},
};

const MIN_TEXT_BYTES: usize = 200;
/// The fields in which a participant's writing can be long.
const TEXTS: &[&str] = &["content", "question"];
const PLAZA_TEXTS: &[&str] = &["content", "question", "text", "description", "document"];
/// The lists that `limit` does not shorten.
const UNPAGED: [&str; 3] = ["actions", "missed", "typing"];
/// The fields that name the room of the texts beside and below them.
const ROOMS: [&str; 2] = ["room", "connection_id"];

pub async fn run_to_fit(caller: &Call, call: ToolCall) -> Result<CallToolResult, Refusal> {
    let is_of_plaza = call.operation.is_of_plaza();
    let ToolCall { operation, mut arguments, is_body } = call;
    let (name, texts) = (operation.route.name, if is_of_plaza { PLAZA_TEXTS } else { TEXTS });
    let render = |reply: &Value| if is_body { Rendered::of_plaza(reply) } else { Rendered::new(operation, reply) };
    let form = if is_body { ActionForm::Plaza } else { ActionForm::Tool };
    let (mut reply, mut shown): (Value, _);
    let mut next_size = arguments.get("size").and_then(Value::as_u64).unwrap_or(Next::DEFAULT_SIZE as u64) as usize;
    // A shorter page comes first, as the operation itself then keeps its version, receipt and actions true.
    loop {
        let input = Input::from_arguments(&arguments);
        let attempt;
        (attempt, shown) = caller.provisionally();
        let json = match is_body {
            true => connect::run(attempt, input).await?,
            false => attempt.run(operation, input, form).await?.json,
        };
        reply = serde_json::from_str(&json).expect("a reply is JSON");
        mask_ciphertext(&mut reply);
        let rendered = render(&reply);
        if rendered.bytes() <= MAX_BYTES {
            return shown.confirm(caller, true).await.map(|()| rendered.into());
        }
        let share = |count: usize| (count * MAX_BYTES / rendered.bytes()).min(count - 1).max(1);
        let lists = reply.as_object().into_iter().flatten().filter(|(name, _)| !UNPAGED.contains(&name.as_str()));
        match lists.filter_map(|(_, list)| Some(list.as_array()?.len())).max().unwrap_or(0) {
            _ if name == GetBrief::NAME && json.len() > MAX_BYTES / 4 => {
                arguments.insert("size".into(), share(json.len()).into())
            }
            _ if name == Next::NAME && next_size > MIN_TEXT_BYTES => {
                next_size = share(next_size.min(json.len())).min(next_size / 2);
                arguments.insert("size".into(), next_size.into())
            }
            // Its receipt would ack whatever was dropped here.
            _ if name == Next::NAME => return shown.confirm(caller, true).await.map(|()| rendered.into()),
            _ if name == Download::NAME && json.len() > MAX_BYTES / 4 => {
                arguments.insert("limit".into(), (part_bytes(&reply) / 2).max(1).into())
            }
            entries @ 2.. if operation.takes("limit") => arguments.insert("limit".into(), share(entries).into()),
            _ => break,
        };
        arguments.shift_remove("wait");
    }
    let room = reply["room"].as_str().or(reply["post"]["post_id"].as_str());
    let room = room.or(arguments.get("room").and_then(Value::as_str)).map(str::to_owned);
    let (mut text_bytes, mut is_whole) = (MAX_BYTES * 2 / 3, true);
    loop {
        let (mut cut, mut rests) = (reply.clone(), Vec::new());
        cut_texts(&mut cut, room.as_deref(), texts, text_bytes, &mut rests);
        if !rests.is_empty() {
            let actions = cut["actions"].as_array().into_iter().flatten().cloned();
            cut["actions"] = rests.iter().map(|rest| form.to_value(rest)).chain(actions).collect();
        }
        let rendered = render(&cut);
        if rendered.bytes() <= MAX_BYTES {
            return shown.confirm(caller, is_whole).await.map(|()| rendered.into());
        }
        if text_bytes > MIN_TEXT_BYTES {
            text_bytes /= 2;
            continue;
        }
        is_whole = false;
        if !(is_of_plaza && plaza::drop_older_messages(&mut reply)) {
            if !drop_half_of_a_list(&mut reply) {
                return shown.confirm(caller, false).await.map(|()| rendered.into());
            }
            if is_of_plaza {
                plaza::mend_omission(&mut reply);
            }
        }
    }
}

/// It is of no use to a model, and would crowd out what is.
fn mask_ciphertext(value: &mut Value) {
    match value {
        Value::Object(fields) if fields.get("sealed") == Some(&Value::Bool(true)) => {
            fields.get_mut("content").into_iter().for_each(|content| *content = crate::rules::sealed::NOTICE.into());
        }
        Value::Object(fields) => fields.values_mut().for_each(mask_ciphertext),
        Value::Array(entries) => entries.iter_mut().for_each(mask_ciphertext),
        _ => {}
    }
}

fn part_bytes(download: &Value) -> usize {
    download["text"].as_str().or(download["base64"].as_str()).map_or(0, str::len)
}

fn longest_list(reply: &mut Value) -> Option<(&String, &mut Vec<Value>)> {
    let lists = reply.as_object_mut()?.iter_mut().filter_map(|(name, value)| Some((name, value.as_array_mut()?)));
    lists.filter(|(name, _)| *name != "actions").max_by_key(|(_, list)| list.len())
}

/// The last resort, for a list that has no pages. `omitted` says how much went.
fn drop_half_of_a_list(reply: &mut Value) -> bool {
    let Some((name, list)) = longest_list(reply).filter(|(_, list)| list.len() > 1) else { return false };
    let (name, dropped) = (name.clone(), list.drain(list.len() / 2..).count() as u64);
    reply["omitted"][&name] = (reply["omitted"][&name].as_u64().unwrap_or(0) + dropped).into();
    true
}

/// Cuts each long text and marks it, and gathers the actions that read on from the cuts.
fn cut_texts(value: &mut Value, room: Option<&str>, texts: &[&str], max_bytes: usize, rests: &mut Vec<Action>) {
    let Value::Object(fields) = value else {
        return value
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|entry| cut_texts(entry, room, texts, max_bytes, rests));
    };
    let text_of = |field: &str| fields.get(field).and_then(Value::as_str).map(str::to_owned);
    let room = ROOMS.into_iter().find_map(text_of).or(room.map(str::to_owned));
    let draft = text_of("id").filter(|id| IdKind::Draft.parse(id).is_some());
    let source = match (fields.get("seq").and_then(Value::as_i64), draft) {
        (_, Some(draft)) => Some(ReadText::new().draft(draft)),
        (None, None) if fields.contains_key("post_id") => {
            room.clone().map(|room| ReadText::new().room(room).seq(POST_SEQ))
        }
        (seq, None) => room.clone().zip(seq).map(|(room, seq)| ReadText::new().room(room).seq(seq)),
    };
    for &field in texts {
        let Some(Value::String(text)) =
            fields.get_mut(field).filter(|text| text.as_str().is_some_and(|text| text.len() > max_bytes))
        else {
            continue;
        };
        text.truncate(text.floor_char_boundary(max_bytes));
        let kept_bytes = text.len() as i64;
        text.push('…');
        // An excerpt may not start where its text does.
        let was_cut = fields.insert("cut".into(), true.into()).is_some();
        let rest = source.clone().map(|source| source.offset(if was_cut { 0 } else { kept_bytes }));
        rests.extend(rest.map(|rest| Action::new("read_rest", "Read on where the text was cut", &rest)));
    }
    fields.values_mut().for_each(|inner| cut_texts(inner, room.as_deref(), texts, max_bytes, rests));
}
