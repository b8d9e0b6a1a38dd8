//! What is known of each operation without running it. The hub's doors and the command line are both made from this.

mod access;
mod body;
mod impact;
mod input;
mod reference;
mod row;
mod shape;
mod table;

use std::{any::Any, sync::LazyLock};

use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

pub use self::{
    access::Access,
    body::{Body, CONNECT, operation_of},
    impact::Impact,
    input::{Input, MAX_INPUT_BYTES},
    reference::REFERENCE,
    row::Writes,
    shape::{Field, Kind, Shape, TOKEN_IN_BODY, misspelt, names_a_token},
};
use crate::{
    text::WriteCall,
    wire::{Code, Refusal, Route},
    writing::quoted,
};

macro_rules! rows {
    ($($($request:ident)::+ => $handler:path, $row:expr;)*) => {{
        use self::{Access::*, Impact::*, row::{Row, row}};
        use crate::{text, wire::plaza::Scope::*};
        vec![$(Row::<crate::wire::$($request)::+>::build($row)),*]
    }};
}

static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    let rows: Vec<Operation> = crate::operations!(rows);
    rows.into_iter().enumerate().map(|(place, operation)| Operation { place, ..operation }).collect()
});

/// The operations that have a route. On the plaza each is `core.NAME`.
pub static CATALOGUE: LazyLock<&[Operation]> =
    LazyLock::new(|| &OPERATIONS[..OPERATIONS.partition_point(|operation| !operation.is_of_plaza())]);

/// The plaza's own, which come last in the table.
pub static PLAZA: LazyLock<&[Operation]> = LazyLock::new(|| &OPERATIONS[CATALOGUE.len()..]);

type TextForm = Box<dyn Fn(&Value, WriteCall) -> Option<String> + Send + Sync>;

pub struct Operation {
    /// In the table.
    pub place: usize,
    pub route: Route,
    pub access: Access,
    pub shape: LazyLock<Shape>,
    pub writes: Writes,
    /// It takes `ack`, a receipt that the hub acks if the operation succeeds.
    pub acks: bool,
    /// The HTTP statuses that a success can have.
    pub statuses: &'static [u16],
    pub status_of: fn(&dyn Any) -> u16,
    pub reply_schema: fn(&mut SchemaGenerator) -> Schema,
    /// Present if it has an MCP tool of its own.
    pub tool: Option<Impact>,
    /// Its command is made from this table, and not by hand.
    pub is_plain_command: bool,
    text: Option<TextForm>,
}

impl Operation {
    pub fn takes(&self, field: &str) -> bool {
        self.shape.has(field)
    }

    pub fn is_of_plaza(&self) -> bool {
        self.route.path.is_empty()
    }

    /// None if it has no text form, or `reply` is not one of its replies.
    pub fn text(&self, reply: &Value, write: WriteCall) -> Option<String> {
        self.text.as_ref()?(reply, write)
    }
}

/// For the doors that have no routes. Where a name covers both a list and one of its entries, the id decides.
pub fn find_operation(name: &str, input: &Input) -> Result<&'static Operation, Refusal> {
    let mut named = CATALOGUE.iter().filter(|operation| operation.route.name == name);
    let Some(first) = named.next() else {
        let nearest = shape::nearest(name, CATALOGUE.iter().map(|operation| operation.route.name));
        let detail = format!("There is no operation {}. Did you mean `{}`?", quoted(name), nearest.unwrap_or_default());
        return Err(Code::UnknownOperation.because(detail));
    };
    // A write has one form.
    let others = named.take(if first.route.method == "GET" { usize::MAX } else { 0 });
    Ok(others.filter(|operation| operation.shape.required().all(|field| input.has(field))).last().unwrap_or(first))
}
