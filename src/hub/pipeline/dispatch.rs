//! Running an operation of the catalogue: admission, its input, its handler, and its reply in the door's form.

use std::sync::{Arc, LazyLock};

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};

use super::{Call, access::with_way_on, repeats::Repeatable};
use crate::{
    catalogue::{Input, Operation, Writes},
    features::*,
    rules::receipt,
    wire::{self, ActionForm, Refusal, Request},
    work,
};

macro_rules! handlers {
    ($($($request:ident)::+ => $handler:path, $row:expr;)*) => {
        vec![$(bind::<crate::wire::$($request)::+, _>($handler)),*]
    };
}

/// Those of the plaza's operations that show nothing of it.
const OF_IDENTITY: [&str; 4] =
    [wire::plaza::Start::NAME, wire::plaza::Poll::NAME, wire::plaza::Probe::NAME, wire::plaza::Stop::NAME];

static HANDLERS: LazyLock<Vec<Handler>> = LazyLock::new(|| plenum_protocol::operations!(handlers));

/// A success, encoded once for the door that it leaves by.
pub struct Reply {
    pub status: u16,
    pub json: String,
}

struct Encoding {
    operation: &'static Operation,
    form: ActionForm,
    repeatable: Option<Arc<Repeatable>>,
}

type Handler = Box<dyn Fn(Call, Input, Encoding) -> BoxFuture<'static, Result<Reply, Refusal>> + Send + Sync>;

impl Call {
    pub fn run(
        self,
        operation: &'static Operation,
        input: Input,
        form: ActionForm,
    ) -> impl Future<Output = Result<Reply, Refusal>> {
        work::charged_to(self.share(), self.admit_and_handle(operation, input, form))
    }

    async fn admit_and_handle(
        mut self,
        operation: &'static Operation,
        mut input: Input,
        form: ActionForm,
    ) -> Result<Reply, Refusal> {
        self.admit(operation.access).await.map_err(with_way_on)?;
        if operation.is_of_plaza() && !OF_IDENTITY.contains(&operation.route.name) {
            self.check_plaza_is_open()?;
        }
        let marks = match operation.acks && input.has("ack") {
            true => operation.shape.take_text(&mut input, "ack")?.map(|ack| receipt::read(self.me()?.id, &ack)),
            false => None,
        };
        let Some(marks) = marks.transpose()? else { return self.handle(operation, input, form).await };
        let mailbox = self.mailbox()?;
        let reply = Box::pin(self.handle(operation, input, form)).await?;
        Box::pin(mailbox.ack(marks)).await.map(|_| reply)
    }

    async fn handle(
        mut self,
        operation: &'static Operation,
        mut input: Input,
        form: ActionForm,
    ) -> Result<Reply, Refusal> {
        let repeatable = match self.tracks(operation.writes) {
            true => Box::pin(self.before_write(operation.route.name, operation.writes, &mut input)).await?,
            false => None,
        };
        let (handler, encoding) = (&HANDLERS[operation.place], Encoding { operation, form, repeatable });
        // What is said waits only once it is held, and watches its credential from then on.
        if matches!(operation.writes, Writes::Speech | Writes::Draft) || !input.has("wait") {
            return handler(self, input, encoding).await;
        }
        let lapse = Box::pin(self.lapse());
        tokio::select! {
            biased;
            refusal = lapse => Err(refusal),
            reply = handler(self, input, encoding) => reply,
        }
    }
}

fn bind<R, Work>(handler: fn(Call, R) -> Work) -> Handler
where
    R: Request,
    Work: Future<Output = Result<R::Reply, Refusal>> + Send + 'static,
{
    Box::new(move |call, input, Encoding { operation, form, repeatable }| {
        let encode = move |reply: R::Reply| {
            let json = form.encode(&reply);
            let json = match repeatable {
                Some(repeatable) => repeatable.mark(json),
                None => json,
            };
            Reply { status: (operation.status_of)(&reply), json }
        };
        match operation.shape.read(input) {
            Ok(request) => handler(call, request).map_ok(encode).map_err(with_way_on).boxed(),
            Err(refusal) => std::future::ready(Err(refusal)).boxed(),
        }
    })
}
