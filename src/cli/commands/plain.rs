//! The commands that only call an operation and print its reply. They are made from the catalogue.

use clap::{Arg, ArgAction, ArgMatches, builder::PossibleValuesParser, error::ErrorKind, value_parser};
use serde_json::Value;

use crate::{
    Globals,
    catalogue::{CATALOGUE, Field, Kind, Operation},
    command_line,
    content::free_text,
    failure::{Exit, Outcome},
    output, retry,
    session::Session,
    text,
    wire::Arguments,
};

const KEY_HELP: &str = "With the same key, a repeat does it only once";

pub struct Command {
    operation: &'static Operation,
    arguments: Arguments,
}

impl Command {
    pub async fn run(mut self, globals: &Globals) -> Outcome {
        if self.operation.takes("key") {
            self.arguments.entry("key").or_insert_with(|| retry::fresh_key().into());
        }
        let open = if self.operation.access.is_for_agents() { Session::open } else { Session::for_human };
        let reply = open(globals)?.call_route(self.operation.route, self.arguments).await?;
        let write = |name: &str, arguments| command_line::write(globals, name, arguments);
        let text = (!globals.json).then(|| self.operation.text(&reply, &write)).flatten();
        output::print(&text.unwrap_or_else(|| text::json(&reply))).map(|_| Exit::Done)
    }
}

fn operations() -> impl Iterator<Item = &'static Operation> {
    CATALOGUE.iter().filter(|operation| operation.is_plain_command)
}

/// `--ack` is every command's.
fn fields(operation: &'static Operation) -> impl Iterator<Item = &'static Field> {
    operation.shape.fields().iter().filter(|field| field.name != "ack")
}

fn subcommand(operation: &'static Operation) -> clap::Command {
    let name = operation.route.name;
    let alias = name.contains('_').then(|| name.replace('_', "-"));
    let about = operation.shape.about.trim_end_matches('.');
    clap::Command::new(name).aliases(alias).about(about).args(fields(operation).map(argument))
}

fn argument(field: &'static Field) -> Arg {
    let help = if field.name == "key" { KEY_HELP } else { field.about.trim_end_matches('.') };
    let argument = Arg::new(field.name.as_str()).help(help).required(field.required);
    let argument = if field.required { argument } else { argument.long(field.name.replace('_', "-")) };
    let with_value = argument.clone().value_name(field.name.to_uppercase());
    match &field.kind {
        Kind::Flag if !field.required => argument.action(ArgAction::SetTrue),
        Kind::Word(words) => with_value.value_parser(PossibleValuesParser::new(words.iter().map(String::as_str))),
        Kind::Integer => with_value.value_parser(value_parser!(i64)),
        Kind::Text if !field.required => with_value.allow_hyphen_values(true).value_parser(free_text),
        // The hub reads any other kind from its text.
        _ => with_value,
    }
}

fn given(matches: &ArgMatches, field: &Field) -> Option<Value> {
    match field.kind {
        Kind::Flag if !field.required => matches.get_flag(&field.name).then_some(true.into()),
        Kind::Integer => matches.get_one::<i64>(&field.name).map(|&number| number.into()),
        _ => matches.get_one::<String>(&field.name).map(|text| text.as_str().into()),
    }
}

impl clap::Subcommand for Command {
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        program.subcommands(operations().map(subcommand))
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        operations().any(|operation| operation.route.name == name)
    }
}

impl clap::FromArgMatches for Command {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let unknown = || clap::Error::new(ErrorKind::InvalidSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(unknown)?;
        let operation = operations().find(|operation| operation.route.name == name).ok_or_else(unknown)?;
        let arguments =
            fields(operation).filter_map(|field| Some((field.name.clone(), given(matches, field)?))).collect();
        Ok(Self { operation, arguments })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|command| *self = command)
    }
}
