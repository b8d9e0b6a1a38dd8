//! Adding our entries to the text of a settings file, and leaving the rest as it is.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{json_text::JsonText, launcher::default_profile_in};
use crate::team_file;

const SERVER: &str = "plenum";
const APPROVAL: &str = "approval_mode";
const REMOTE_KEYS: [&str; 2] = ["url", "httpUrl"];
const IS_REMOTE: &str = "it already has a server named plenum, with a URL";

pub enum Addition {
    /// Fields of our MCP server. Others that the user gave it stay.
    Server(Value),
    Hook(Hook),
    /// Entries for a list that the user may have entries in too.
    Listed {
        section: &'static str,
        list: &'static str,
        entries: Vec<String>,
    },
    /// The file's format, unless it names one.
    Version(u32),
}

pub struct Hook {
    pub event: &'static str,
    pub handlers: Vec<Value>,
    /// Whether the client lists handlers within matcher groups.
    pub grouped: bool,
}

pub fn into_json(text: &str, additions: &[Addition], allow_comments: bool) -> Result<String> {
    let file = JsonText::parse(text, allow_comments)?;
    let root = &mut file.fields()?;
    for addition in additions {
        match addition {
            Addition::Server(fields) => {
                let server = object(object(root, "mcpServers")?, SERVER)?;
                ensure!(!REMOTE_KEYS.iter().any(|key| server.contains_key(*key)), IS_REMOTE);
                overlay_json(server, fields)?;
            }
            Addition::Hook(hook) => add_hook(object(root, "hooks")?, hook)?,
            Addition::Listed { section, list, entries } => {
                let listed = object(root, section)?.entry(*list).or_insert(json!([])).as_array_mut();
                let listed = listed.with_context(|| format!("`{section}.{list}` is not a list"))?;
                let missing = Vec::from_iter(entries.iter().map(|it| json!(it)).filter(|it| !listed.contains(it)));
                listed.extend(missing);
            }
            Addition::Version(version) => {
                root.entry("version").or_insert(json!(version));
            }
        }
    }
    Ok(file.with(root))
}

/// The identity that an earlier set-up made this file's default.
pub fn default_profile(text: &str) -> Option<String> {
    let settings = Value::from(JsonText::parse(text, true).ok()?.fields().ok()?);
    let entries = settings["hooks"].as_object()?.values().filter_map(Value::as_array).flatten();
    let mut handlers = entries.flat_map(|entry| entry["hooks"].as_array().into_iter().flatten().chain([entry]));
    handlers.find_map(|handler| default_profile_in(handler["command"].as_str()?))
}

fn object<'a>(parent: &'a mut Map<String, Value>, key: &str) -> Result<&'a mut Map<String, Value>> {
    parent.entry(key).or_insert(json!({})).as_object_mut().with_context(|| format!("`{key}` is not an object"))
}

fn overlay_json(target: &mut Map<String, Value>, fields: &Value) -> Result<()> {
    for (key, value) in fields.as_object().into_iter().flatten() {
        if value.is_object() {
            overlay_json(object(target, key)?, value)?;
        } else {
            target.insert(key.clone(), value.clone());
        }
    }
    Ok(())
}

/// Our earlier handlers are updated where they stand, as Codex trusts a hook by its position.
fn add_hook(hooks: &mut Map<String, Value>, hook: &Hook) -> Result<()> {
    let entries = hooks.entry(hook.event).or_insert(json!([])).as_array_mut();
    let entries = entries.with_context(|| format!("`hooks.{}` is not a list", hook.event))?;
    let present: Vec<&mut Value> = match hook.grouped {
        true => entries.iter_mut().filter_map(|group| group.get_mut("hooks")?.as_array_mut()).flatten().collect(),
        false => entries.iter_mut().collect(),
    };
    let mut missing = hook.handlers.clone();
    for handler in present {
        let Some(place) = missing.iter().position(|ours| job(ours) == job(handler)) else { continue };
        if let Some(fields) = handler.as_object_mut() {
            overlay_json(fields, &missing.remove(place))?;
        }
    }
    if !hook.grouped {
        entries.extend(missing);
    } else if !missing.is_empty() {
        entries.push(json!({"hooks": missing}));
    }
    Ok(())
}

/// Which of our commands a handler runs, if it is ours.
fn job(handler: &Value) -> Option<String> {
    let command = handler["command"].as_str().filter(|command| default_profile_in(command).is_some())?;
    shlex::split(command)?.into_iter().find(|word| ["brief", "on", "wait"].contains(&word.as_str()))
}

pub fn into_toml(text: &str, additions: &[Addition]) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not TOML")?;
    for addition in additions {
        let Addition::Server(fields) = addition else { bail!("only a server can be added to TOML") };
        let server = table(table(document.as_table_mut(), "mcp_servers", false)?, SERVER, false)?;
        ensure!(!REMOTE_KEYS.iter().any(|key| server.contains_key(key)), IS_REMOTE);
        overlay_toml(server, fields)?;
    }
    Ok(team_file::written_like(text, &document))
}

/// A new one that is `dotted` has no heading of its own.
fn table<'a>(parent: &'a mut dyn TableLike, key: &str, dotted: bool) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(!dotted);
        table.set_dotted(dotted);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).with_context(|| format!("`{key}` is not a table"))
}

fn overlay_toml(target: &mut dyn TableLike, fields: &Value) -> Result<()> {
    for (key, value) in fields.as_object().into_iter().flatten() {
        let mut new: toml_edit::Value = match value {
            Value::String(text) => text.into(),
            Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
            nested => {
                overlay_toml(table(target, key, nested.get(APPROVAL).is_some())?, nested)?;
                continue;
            }
        };
        match target.get_mut(key).and_then(Item::as_value_mut) {
            // The user's own variables stay listed.
            Some(toml_edit::Value::Array(listed)) if key == "env_vars" => {
                for name in new.as_array().into_iter().flatten() {
                    if !listed.iter().any(|each| each.as_str() == name.as_str()) {
                        listed.push(name.clone());
                    }
                }
            }
            // A user who wants to be asked has said so here.
            Some(_) if key == APPROVAL => {}
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => {
                target.insert(key, Item::Value(new));
            }
        }
    }
    Ok(())
}
