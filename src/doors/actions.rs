//! Putting a reply's actions into a door's own form.

use serde::Deserialize;
use serde_json::Value;

use crate::wire::{Action, Arguments};

/// Calls `render` on each action anywhere in `reply`, with its operation's name and whole input.
pub fn render_actions(reply: &mut Value, render: &impl Fn(&mut Arguments, &'static str, Arguments)) {
    match reply {
        Value::Array(entries) => entries.iter_mut().for_each(|entry| render_actions(entry, render)),
        Value::Object(fields) => {
            for (name, value) in fields {
                let Some(actions) = value.as_array_mut().filter(|_| name == "actions") else {
                    render_actions(value, render);
                    continue;
                };
                for action in actions {
                    let operation = Action::deserialize(&*action).ok().and_then(|action| action.operation());
                    if let (Some(action), Some((name, input))) = (action.as_object_mut(), operation) {
                        render(action, name, input);
                    }
                }
            }
        }
        _ => {}
    }
}
