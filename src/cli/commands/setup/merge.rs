//! Adding our entries to the text of a settings file, and leaving the rest as it is.

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::UTF_8;
use serde::Serialize;
use serde_json::{Map, Value, json, ser::PrettyFormatter};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::launcher::default_profile_in;

const SERVER: &str = "plenum";
const REMOTE_KEYS: [&str; 2] = ["url", "httpUrl"];
const IS_REMOTE: &str = "it already has a server named plenum, with a URL";

pub enum Addition {
    /// Fields of our MCP server. Others that the user gave it stay.
    Server(Value),
    Hook(Hook),
    /// The file's format, unless it names one.
    Version(u32),
}

pub struct Hook {
    pub event: &'static str,
    pub handlers: Vec<Value>,
    /// Whether the client lists handlers within matcher groups.
    pub grouped: bool,
}

pub fn into_json(text: &str, additions: &[Addition]) -> Result<String> {
    let before = if text.trim().is_empty() { json!({}) } else { parse_json(text)? };
    let mut after = before.clone();
    let root = after.as_object_mut().context("it is not a JSON object")?;
    for addition in additions {
        match addition {
            Addition::Server(fields) => {
                let server = object(object(root, "mcpServers")?, SERVER)?;
                ensure!(!REMOTE_KEYS.iter().any(|key| server.contains_key(*key)), IS_REMOTE);
                overlay_json(server, fields)?;
            }
            Addition::Hook(hook) => add_hook(object(root, "hooks")?, hook)?,
            Addition::Version(version) => {
                root.entry("version").or_insert(json!(version));
            }
        }
    }
    if after == before {
        return Ok(text.to_owned());
    }
    let mut indents = text.lines().map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let formatter = PrettyFormatter::with_indent(indents.find(|indent| !indent.is_empty()).unwrap_or("  ").as_bytes());
    let mut bytes = Vec::new();
    after.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
    Ok(String::from_utf8(bytes)? + "\n")
}

/// The identity that an earlier set-up made this file's default.
pub fn default_profile(text: &str) -> Option<String> {
    let settings = parse_json(text).ok()?;
    let entries = settings["hooks"].as_object()?.values().filter_map(Value::as_array).flatten();
    let mut handlers = entries.flat_map(|entry| entry["hooks"].as_array().into_iter().flatten().chain([entry]));
    handlers.find_map(|handler| default_profile_in(handler["command"].as_str()?))
}

fn parse_json(text: &str) -> Result<Value> {
    serde_json::from_str(&UTF_8.decode_with_bom_removal(text.as_bytes()).0).context("it is not plain JSON")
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
    shlex::split(command)?.into_iter().find(|word| word == "brief" || word == "wait")
}

pub fn into_toml(text: &str, additions: &[Addition]) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not TOML")?;
    for addition in additions {
        let Addition::Server(fields) = addition else { bail!("only a server can be added to TOML") };
        let server = table(table(document.as_table_mut(), "mcp_servers")?, SERVER)?;
        ensure!(!REMOTE_KEYS.iter().any(|key| server.contains_key(key)), IS_REMOTE);
        overlay_toml(server, fields)?;
    }
    Ok(document.to_string())
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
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
                overlay_toml(table(target, key)?, nested)?;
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
