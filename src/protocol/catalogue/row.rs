//! One row of the table.

use std::{marker::PhantomData, sync::LazyLock};

use schemars::SchemaGenerator;
use serde::Deserialize;

use super::{Access, Impact, Operation, Shape};
use crate::{
    text::{self, WriteCall},
    wire::{Request, Route, SendStatus, Sent},
};

/// What an operation writes, which decides when a repeat of it without a key is a retry.
#[derive(Clone, Copy)]
pub enum Writes {
    /// Nothing, or only how far the caller has read, or a credential.
    Nothing,
    /// A message or a step of an ask.
    Speech,
    /// The same on the plaza, whose requests are handed out without a key.
    PlazaSpeech,
    Draft,
    /// A room, a post or a listing.
    NewThing,
    /// A second join, lease or topic with the same input is meant to happen again.
    Other,
}

pub struct Row<R>(Operation, PhantomData<R>);

/// An operation that answers 200 with JSON. Over MCP it is reached by the tool `call`.
pub fn row<R: Request>(access: Access) -> Row<R> {
    let acks = R::METHOD != "GET" && !R::PATH.is_empty() && access.is_for_agents() && access != Access::Anyone;
    let operation = Operation {
        acks,
        place: 0,
        route: Route::of::<R>(),
        access,
        shape: LazyLock::new(if acks { Shape::with_ack::<R> } else { Shape::of::<R> }),
        writes: if R::METHOD == "GET" || access == Access::Anyone { Writes::Nothing } else { Writes::Other },
        statuses: &[200],
        status_of: |_| 200,
        reply_schema: SchemaGenerator::subschema_for::<R::Reply>,
        tool: None,
        is_plain_command: false,
        text: None,
    };
    Row(operation, PhantomData)
}

impl<R: Request> Row<R> {
    pub fn build(self) -> Operation {
        self.0
    }

    pub fn created(mut self) -> Self {
        self.0.statuses = &[201];
        self.0.status_of = |_| 201;
        self
    }

    pub fn writes(mut self, writes: Writes) -> Self {
        self.0.writes = writes;
        self
    }

    /// A write that does not go on to ack a receipt, as the others do.
    pub fn without_ack(mut self) -> Self {
        self.0.acks = false;
        self.0.shape = LazyLock::new(Shape::of::<R>);
        self
    }

    /// It keeps the fields that are left out, and clears those that are blank.
    pub fn update(mut self) -> Self {
        self.0.shape = LazyLock::new(Shape::of_update::<R>);
        self
    }

    /// The reply as a model or a person reads it.
    pub fn text(mut self, render: fn(&R::Reply, WriteCall) -> String) -> Self {
        self.0.text = Some(Box::new(move |reply, write| Some(render(&R::Reply::deserialize(reply).ok()?, write))));
        self
    }

    /// An MCP tool of its own. The list of tools sits in every prompt, so this is for what an agent needs daily.
    pub fn tool(mut self, impact: Impact) -> Self {
        self.0.tool = Some(impact);
        self
    }

    /// A command that only calls and prints: required fields are its arguments, and the others its options.
    pub fn command(mut self) -> Self {
        self.0.is_plain_command = true;
        self
    }
}

impl<R: Request<Reply = Sent>> Row<R> {
    /// What it says may be posted, held or dropped.
    pub fn speech(mut self) -> Self {
        self.0.statuses = &[200, 201, 202];
        self.0.status_of = |reply| match reply.downcast_ref::<Sent>().map(|sent| sent.status) {
            Some(SendStatus::Committed) => 201,
            Some(SendStatus::Held) => 202,
            _ => 200,
        };
        self.writes(Writes::Speech).text(text::sent)
    }
}
