//! Attaching and saving files by path. Others' words can steer a model, so a path must stay within the project.

use std::{
    fs::File,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use plenum_mcp::{ToolCall, annotations};
use rmcp::model::{CallToolResult, ContentBlock, Tool};
use serde_json::{Value, json};

use super::{Identity, relay::outlast_restart};
use crate::{
    catalogue::Impact,
    commands::attachments::{name_of, read, with_key},
    failure::{Failure, Outcome},
    store,
    wire::{Attachment, Download, Request, Route, Upload},
    writing::{counted, quoted},
};

const ATTACH: &str = "attach";

/// The tool with paths in place of ids.
pub fn listed(mut tool: Tool) -> Tool {
    if let Some(Value::Object(fields)) = Arc::make_mut(&mut tool.input_schema).get_mut("properties")
        && let Some(mut list) = fields.shift_remove("attachments")
    {
        list["description"] = "File paths".into();
        fields.insert(ATTACH.into(), list);
    }
    tool
}

pub fn download_tool() -> Tool {
    let fields = json!({"attachment": {"type": "string"}, "path": {"type": "string"}});
    let schema = json!({"type": "object", "properties": fields, "required": ["attachment"]});
    let about = "Show an attachment, or save it as a new file at `path`.";
    Tool::new(Download::NAME, about, schema.as_object().cloned().unwrap_or_default())
        .with_annotations(annotations(Impact::Adds, true))
}

/// Uploads the files that a call names in `attach`, and adds them to its `attachments`.
pub async fn attach(identity: &Identity, call: &mut ToolCall, room: Option<&str>) -> Outcome<()> {
    let Some(given) = call.operation.takes("attachments").then(|| call.arguments.shift_remove(ATTACH)).flatten() else {
        return Ok(());
    };
    let (paths, mut ids) =
        (texts(ATTACH, given)?, texts("attachments", call.arguments.shift_remove("attachments").into())?);
    if paths.len() + ids.len() > Attachment::MAX_IN_A_MESSAGE {
        return Err(Failure::usage(format!("A message has at most {} files.", Attachment::MAX_IN_A_MESSAGE)));
    }
    let files = paths.iter().map(|path| within_project(Path::new(path))).collect::<Outcome<Vec<_>>>()?;
    for (file, given) in files.iter().zip(&paths) {
        let room = room.ok_or_else(|| Failure::usage("Nothing was sent: there is no such room, thread or ask."))?;
        if !file.is_file() {
            return Err(Failure::usage(format!("Nothing was sent: {} is not a file.", quoted(given))));
        }
        let bytes = read(file)?;
        let (request, client) = (with_key(Upload::new(room, name_of(Path::new(given))?), &bytes), &identity.client);
        let checked = identity.guard().check_route(Route::of::<Upload>(), &Route::arguments(&request)).await;
        checked.map_err(|error| identity.explain(error))?;
        let upload = || client.upload(&request, Cursor::new(bytes.clone()), Some(bytes.len() as u64));
        let uploaded = outlast_restart(|| client.renewing(&upload)).await;
        ids.push(uploaded.map_err(|error| identity.explain(error))?.attachment.id);
    }
    call.arguments.insert("attachments".into(), ids.into());
    Ok(())
}

/// A list, one text, or a list in a string of JSON.
fn texts(field: &str, given: Value) -> Outcome<Vec<String>> {
    match given {
        Value::Null => Ok(Vec::new()),
        Value::String(text) if text.trim().is_empty() => Ok(Vec::new()),
        Value::String(text) => Ok(serde_json::from_str(&text).unwrap_or_else(|_| vec![text])),
        list => serde_json::from_value(list).map_err(|_| Failure::usage(format!("`{field}` must be a list of texts."))),
    }
}

/// None unless this is a `download` with a `path`.
pub async fn save(identity: &Identity, call: &ToolCall) -> Outcome<Option<CallToolResult>> {
    let text = |field| call.arguments.get(field).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
    let Some(given) = text("path").filter(|_| call.operation.route.name == Download::NAME) else { return Ok(None) };
    let attachment = text("attachment").ok_or_else(|| Failure::usage("`download` needs `attachment`, its id."))?;
    let (path, name) = (Path::new(".").join(given), name_of(Path::new(given))?);
    check_not_hidden(Path::new(&name))?;
    let path = within_project(path.parent().unwrap_or(&path))?.join(name);

    let mut file =
        identity.client.download(&Download::new(attachment)).await.map_err(|error| identity.explain(error))?;
    let mut bytes = Vec::new();
    while let Some(chunk) = file.chunk().await.map_err(|error| identity.explain(error))? {
        bytes.extend(chunk);
        if bytes.len() > Attachment::MAX_BYTES {
            return Err(Failure::failed("Nothing was saved: the hub sent more than an attachment can be."));
        }
    }
    let written = File::create_new(&path).and_then(|mut new| new.write_all(&bytes));
    written.map_err(|error| Failure::failed(format!("Cannot save {} as a new file: {error}", quoted(given))))?;
    let said = format!("Saved {} as {}.\n", counted(bytes.len() as i64, "byte"), quoted(given));
    let mut result = CallToolResult::success(vec![ContentBlock::text(said)]);
    result.structured_content = Some(json!({"name": file.name, "size_bytes": bytes.len(), "file": given}));
    Ok(Some(result))
}

/// The path with its links resolved. The project is the directory in which the client started this server.
fn within_project(given: &Path) -> Outcome<PathBuf> {
    let shown = quoted(&given.to_string_lossy());
    let resolve =
        |path: &Path| path.canonicalize().map_err(|error| Failure::usage(format!("Cannot find {shown}: {error}")));
    let (project, path) = (resolve(Path::new("."))?, resolve(given)?);
    if dirs::home_dir().and_then(|home| home.canonicalize().ok()).is_some_and(|home| home.starts_with(&project)) {
        return Err(Failure::usage("This server was not started in a project's directory, so it takes no paths."));
    }
    let is_secret = store::home()?.canonicalize().is_ok_and(|profiles| path.starts_with(profiles));
    match path.strip_prefix(&project).ok().filter(|_| !is_secret) {
        Some(inside) => check_not_hidden(inside).map(|()| path.clone()),
        None => Err(Failure::usage(format!("{shown} is outside the project, which is {}.", project.display()))),
    }
}

/// Such as `.env`, `.git/hooks` and a client's settings.
fn check_not_hidden(path: &Path) -> Outcome<()> {
    match path.iter().find(|part| part.as_encoded_bytes().starts_with(b".")) {
        Some(part) => Err(Failure::usage(format!("{part:?} is hidden, and such files may hold secrets or be run."))),
        None => Ok(()),
    }
}
