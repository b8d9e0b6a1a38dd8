//! Writing an operation as a command that can be pasted into a shell.

use std::sync::LazyLock;

use clap::{Args, Subcommand};
use serde_json::Value;

use super::{Command, Globals};
use crate::{
    catalogue::operation_of,
    text,
    wire::{
        Arguments, Next, PostAsk, Request, USUAL_WAIT_SECS, WAIT_BY_DEFAULT,
        plaza::{self, Poll},
    },
};

/// Commands and their arguments are named as operations and their fields, so the parser says where each goes.
static PROGRAM: LazyLock<clap::Command> =
    LazyLock::new(|| Globals::augment_args(Command::augment_subcommands(clap::Command::new("plenum"))));

pub fn write(globals: &Globals, operation: &str, mut arguments: Arguments) -> String {
    // A condition is a participant's writing, of any length and any number of lines, so it is referred to.
    if arguments.contains_key("follows")
        && ["condition", "choices"].map(|it| arguments.shift_remove(it)) != [None, None]
    {
        arguments.insert("same_condition".into(), true.into());
    }
    // `ask --wait` waits for the answer, and `next` acks what it prints.
    let is_usual_wait = arguments.get("wait").and_then(Value::as_f64) == Some(USUAL_WAIT_SECS);
    if operation == PostAsk::NAME || (is_usual_wait && WAIT_BY_DEFAULT.contains(&operation)) {
        arguments.shift_remove("wait");
    }
    if operation == Next::NAME {
        arguments.shift_remove("ack");
    }
    let needs_content = !arguments.contains_key("choice");
    let command = PROGRAM.find_subcommand(operation);
    let parameters = || command.into_iter().flat_map(clap::Command::get_arguments);
    let (mut positionals, mut placeholder) = (Vec::new(), None);
    for parameter in parameters().filter(|parameter| parameter.is_positional()) {
        match arguments.shift_remove(parameter.get_id().as_str()) {
            Some(value) => positionals.push(plain(&value)),
            // Unquoted, so that a shell refuses the command until the text is filled in.
            None if parameter.get_id() == "content" && needs_content => placeholder = Some("<content>".to_owned()),
            None => {}
        }
    }
    let given = [("profile", &globals.profile), ("hub", &globals.hub)];
    arguments.extend(given.into_iter().filter_map(|(flag, value)| Some((flag.to_owned(), value.clone()?.into()))));
    let flags = arguments.iter().filter_map(|(field, value)| {
        let is_switch = parameters().any(|each| each.get_id() == field.as_str() && !each.get_action().takes_values());
        let (flag, value) = (quote(&format!("--{}", field.replace('_', "-"))), plain(value));
        match is_switch {
            true => (value == "true").then_some(flag),
            false => Some(format!("{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quote(&value))),
        }
    });

    let mut words = vec!["plenum".to_owned(), operation.to_owned()];
    words.extend(globals.for_owner.then(|| "--for-owner".to_owned()));
    let quoted = positionals.iter().map(|value| quote(value));
    if positionals.iter().any(|value| value.starts_with('-')) {
        words.extend(flags.chain(["--".to_owned()]).chain(quoted));
    } else {
        words.extend(quoted.chain(flags));
    }
    words.extend(placeholder);
    words.join(" ")
}

/// A body for the plaza. One that `field=value` cannot carry exactly is written as JSON.
pub fn write_body(globals: &Globals, body: &Value) -> String {
    let mut body = body.as_object().cloned().unwrap_or_default();
    let operation = operation_of(&body).ok();
    let mut missing = Vec::from_iter(operation.iter().flat_map(|operation| operation.shape.required()));
    missing.retain(|field| !body.contains_key(*field));
    if operation.is_some_and(|operation| operation.route.name == Poll::NAME) && plaza::given_secret(&body).is_none() {
        // The profile has it.
        body.shift_remove("device_secret");
        missing.clear();
    }
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || "_.".contains(c));
    let is_plain = |(field, value): (&String, &Value)| match value {
        Value::String(name) if field == "operation" => is_word(name),
        Value::String(text) => is_word(field) && text != "-" && text::visible(text) == *text,
        other => is_word(field) && (other.is_number() || other.is_boolean()),
    };
    let mut words = vec!["plenum".to_owned(), "connect".to_owned()];
    if body.iter().all(is_plain) {
        words.extend(body.shift_remove("operation").as_ref().map(plain));
        words.extend(body.iter().map(|(field, value)| format!("{field}={}", quote(&plain(value)))));
    } else {
        words.push(quote(text::json(&body.into()).trim_end()));
    }
    let given = [("profile", &globals.profile), ("hub", &globals.hub)];
    words.extend(given.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", quote(value.as_ref()?)))));
    words.extend(globals.for_owner.then(|| "--for-owner".to_owned()));
    // Unquoted, so that a shell refuses the command until they are filled in.
    words.extend(missing.iter().map(|field| format!("{field}=<{field}>")));
    words.join(" ")
}

pub fn quote(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(entries) => entries.iter().map(plain).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::*;

    fn parsed_back<R: Request>(request: R) -> String {
        let action = Action::new("", "", &request);
        let (name, arguments) = action.operation().unwrap();
        let line = write(&Globals::default(), name, arguments);
        if let Err(error) = PROGRAM.clone().try_get_matches_from(shlex::split(&line).unwrap()) {
            panic!("{line}: {error}");
        }
        line
    }

    #[test]
    fn the_parser_is_consistent() {
        PROGRAM.clone().debug_assert();
    }

    #[test]
    fn an_action_becomes_a_command_that_parses() {
        assert_eq!(parsed_back(ListRooms::new().mine(true).after("-x")), "plenum rooms --mine --after=-x");
        assert_eq!(parsed_back(ListRooms::new().mine(false)), "plenum rooms");
        assert_eq!(parsed_back(Read::new("-x").after(3)), "plenum read --after 3 -- -x");
        assert_eq!(parsed_back(Join::new("a b;$(c)")), "plenum join 'a b;$(c)'");
        assert_eq!(parsed_back(GetDraft::new("d1-4")), "plenum drafts d1-4");
        assert_eq!(parsed_back(DraftRevise::new("d1-4", "").seen(9)), "plenum draft_revise d1-4 --seen 9 <content>");
        assert_eq!(parsed_back(Claim::new("a1-1").seen(9)), "plenum claim a1-1 --seen 9");
        assert_eq!(parsed_back(YieldFloor::new("x").thread(4)), "plenum floor_yield x --thread 4");
        assert_eq!(parsed_back(GetBrief::new()), "plenum brief");
        let again = PostAsk::new("x", "", "9s").to(["-a".into(), "b".into()]).condition("c\nd").follows("a1-1");
        assert_eq!(
            parsed_back(again),
            "plenum ask x --deadline 9s --to='-a,b' --follows a1-1 --same-condition <content>"
        );
    }
}
