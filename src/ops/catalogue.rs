//! The list of operations: for each its input, who may call it, and its handler.

use std::sync::LazyLock;

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use schemars::{Schema, SchemaGenerator};

use super::{
    Access, Call, Input, access::with_way_on, accounts, activity, admin, asking, asks, attachments, brief, drafts,
    identity, inbox, moderation, owners, presence, read, repeats::Writes, rooms, search, send, shape::Shape, turns,
};
use crate::{rules::text::quoted, wire::*};

const USUAL_REPLY_BYTES: usize = 512;

pub static CATALOGUE: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    use Access::*;
    vec![
        define(Anyone, created, identity::register),
        define(Anyone, ok, identity::rotate),
        define(Participant, ok, identity::me),
        define(Participant, ok, brief::brief),
        define(Participant, ok, presence::set_status),
        define(Scoped(plaza::Scope::Rooms), created, rooms::create),
        define(InRoom, ok, rooms::open_direct),
        define(Reader, ok, rooms::list),
        define(InRoom, ok, rooms::join),
        define(InRoom, ok, rooms::leave),
        define(Reader, ok, rooms::members),
        define(InRoom, created, rooms::invite),
        define(Participant, ok, rooms::set_wake),
        define(InRoom, ok, admin::set_topic),
        define(InRoom, ok, admin::remove),
        define(InRoom, ok, admin::archive),
        define(Reader, ok, read::read),
        define(InRoom, by_outcome, send::send),
        define(InRoom, by_outcome, send::correct),
        define(InRoom, by_outcome, send::retract),
        define(Participant, created, attachments::upload),
        define(Reader, ok, attachments::download),
        define(Participant, ok, drafts::list),
        define(Participant, ok, drafts::get),
        define(InRoom, by_outcome, drafts::revise),
        define(InRoom, by_outcome, drafts::send_as_is),
        define(InRoom, by_outcome, drafts::force),
        define(Participant, by_outcome, drafts::discard),
        define(Participant, ok, inbox::check),
        define(Participant, ok, inbox::ack),
        define(Reader, ok, search::search),
        define(InRoom, by_outcome, asking::ask),
        define(InRoom, by_outcome, asking::claim),
        define(InRoom, by_outcome, asking::answer),
        define(InRoom, by_outcome, asking::decline),
        define(InRoom, by_outcome, asking::fail),
        define(InRoom, by_outcome, asking::close),
        define(ReaderOrOverseer, ok, asks::list),
        define(ReaderOrOverseer, ok, asks::get),
        define(InRoom, ok, turns::take_floor),
        define(Participant, ok, turns::yield_floor),
        define(InRoom, created, turns::take_lease),
        define(InRoom, ok, turns::release_lease),
        define(Reader, ok, turns::leases),
        define(Reader, ok, super::long_text::read),
        define(Participant, ok, super::webhook::get),
        define(Itself, ok, super::webhook::set),
        define(Itself, ok, super::webhook::delete),
        define(Reader, ok, activity::activity),
        define(Human, ok, activity::typing),
        define(Anyone, ok, accounts::about_hub),
        define(SigningIn, created, accounts::sign_up),
        define(SigningIn, ok, accounts::sign_in),
        define(SignedIn, ok, accounts::sign_out),
        define(SignedIn, ok, accounts::set_password),
        define(SignedIn, ok, accounts::tokens),
        define(SignedIn, created, accounts::create_token),
        define(SignedIn, ok, accounts::revoke_token),
        define(Admin, created, accounts::invite_human),
        define(SignedIn, ok, owners::show_confirmation),
        define(SignedIn, ok, owners::confirm),
        define(SignedIn, ok, owners::refuse),
        define(SignedIn, ok, owners::agents),
        define(SignedIn, ok, owners::master_stop),
        define(SignedIn, ok, owners::suspend),
        define(SignedIn, ok, owners::revoke_grant),
        define(SignedIn, ok, owners::revoke_device),
        define(SignedIn, ok, owners::write_commission),
        define(SignedIn, ok, owners::release),
        define(SignedIn, ok, owners::chats),
        define(SignedIn, ok, owners::read_chat),
        define(SignedIn, ok, owners::record),
        define(Admin, ok, moderation::suspend),
        define(Admin, ok, moderation::hide),
        define(Admin, ok, moderation::list),
    ]
});

/// A success, encoded once for whichever door it leaves by.
pub struct Reply {
    pub status: u16,
    pub json: String,
}

type Handler = Box<dyn Fn(Call, Input) -> BoxFuture<'static, Result<Reply, Refusal>> + Send + Sync>;

pub struct Operation {
    pub route: Route,
    pub access: Access,
    pub shape: &'static Shape,
    /// Those that a success can have.
    pub statuses: &'static [u16],
    pub reply_schema: fn(&mut SchemaGenerator) -> Schema,
    writes: Writes,
    handler: Handler,
}

impl Operation {
    pub fn takes(&self, field: &str) -> bool {
        self.shape.has(field)
    }

    pub async fn run(&self, mut call: Call, mut input: Input) -> Result<Reply, Refusal> {
        call.admit(self.access).await.map_err(with_way_on)?;
        if self.writes.is_tracked(&call)
            && let Some(repeatable) = Box::pin(call.before_write(self.route.name, self.writes, &mut input)).await?
        {
            return (self.handler)(call, input).await.map(|reply| repeatable.mark(reply));
        }
        if !input.has("wait") {
            return (self.handler)(call, input).await;
        }
        let lapse = Box::pin(call.lapse());
        tokio::select! {
            biased;
            refusal = lapse => Err(refusal),
            reply = (self.handler)(call, input) => reply,
        }
    }
}

pub(super) fn define<R, Work>(
    access: Access,
    success: fn() -> Success<R::Reply>,
    handler: fn(Call, R) -> Work,
) -> Operation
where
    R: Request,
    Work: Future<Output = Result<R::Reply, Refusal>> + Send + 'static,
{
    let shape: &'static Shape = Box::leak(Box::new(Shape::of::<R>()));
    let (statuses, status) = success();
    let encode = move |reply: R::Reply| {
        let mut json = Vec::with_capacity(USUAL_REPLY_BYTES);
        serde_json::to_writer(&mut json, &reply).expect("a reply is plain data");
        Reply { status: status(&reply), json: String::from_utf8(json).expect("JSON is UTF-8") }
    };
    let handler = move |call, input| match shape.read(input) {
        Ok(request) => handler(call, request).map_ok(encode).map_err(with_way_on).boxed(),
        Err(refusal) => std::future::ready(Err(refusal)).boxed(),
    };
    Operation {
        route: Route::of::<R>(),
        access,
        shape,
        statuses,
        reply_schema: SchemaGenerator::subschema_for::<R::Reply>,
        writes: Writes::of(Route::of::<R>(), access, shape),
        handler: Box::new(handler),
    }
}

/// The HTTP statuses that a success can have, and which one a reply has.
type Success<T> = (&'static [u16], fn(&T) -> u16);

pub(super) fn ok<T>() -> Success<T> {
    (&[200], |_| 200)
}

fn created<T>() -> Success<T> {
    (&[201], |_| 201)
}

fn by_outcome() -> Success<Sent> {
    (&[200, 201, 202], |sent| match sent.status {
        SendStatus::Committed => 201,
        SendStatus::Held => 202,
        SendStatus::Discarded | SendStatus::Replaced => 200,
    })
}

/// For the doors that have no routes. Where a name covers both a list and one of its entries, the id decides.
pub fn find_operation(name: &str, input: &Input) -> Result<&'static Operation, Refusal> {
    let mut named = CATALOGUE.iter().filter(|operation| operation.route.name == name);
    let Some(first) = named.next() else {
        let nearest = super::shape::nearest(name, CATALOGUE.iter().map(|operation| operation.route.name));
        let detail = format!("There is no operation {}. Did you mean `{}`?", quoted(name), nearest.unwrap_or_default());
        return Err(Code::UnknownOperation.because(detail));
    };
    // A write has one form.
    let others = named.take(if first.route.method == "GET" { usize::MAX } else { 0 });
    Ok(others.filter(|operation| operation.shape.required().all(|field| input.has(field))).last().unwrap_or(first))
}
