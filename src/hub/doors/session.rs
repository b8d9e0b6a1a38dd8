//! What a WebSocket does: pipelined operations, subscriptions and inbox notices.
//!
//! The work runs in tasks beside the socket's actor, because the actor stands still while its client does not read.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, LazyLock},
    time::Duration,
};

use bytestring::ByteString;
use serde_json::json;
use tokio::sync::{Mutex, RwLock, RwLockReadGuard, Semaphore, SemaphorePermit, oneshot};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    budget::{Quota, REQUESTS},
    connect,
    inbox_notices::InboxNotices,
    pace,
    send_buffer::{Outgoing, SendBuffer},
};
use crate::{
    actors::Mailbox,
    catalogue::{Input, find_operation},
    features::messages::follow::{Follower, News},
    pipeline::{Call, drain::stopping},
    rules::names,
    wire::{ActionForm, Code, Push, Refusal, Request, Subscribe, Subscription, Unsubscribe},
};

/// What a socket may have asked and not yet been answered.
const ACCEPTED_BYTES: usize = 32 << 20;
/// What a short request takes in memory until it is answered.
const MIN_FRAME_BYTES: usize = 8 << 10;
/// What may run at once. A read weighs more than a write, as its reply can be large.
const RUNNING_WEIGHT: usize = 2048;
const READ_WEIGHT: u32 = 16;
/// Waits are counted apart: they last minutes, so nothing may queue behind them.
const MAX_WAITS: usize = 128;
const MAX_SUBSCRIPTIONS: usize = 1000;
const MAX_ID_BYTES: usize = 256;
/// Keeps proxies from closing a quiet socket, and lets the kernel notice a dead peer.
const PING_INTERVAL: Duration = Duration::from_secs(30);
const DRAIN_CHECK_INTERVAL: Duration = Duration::from_millis(10);

static INBOX_HINT: LazyLock<String> = LazyLock::new(|| json!(Push::Inbox).to_string());
/// Encoded once, as under overload it is the usual answer.
static TOO_MANY_UNANSWERED: LazyLock<String> = LazyLock::new(|| {
    json!(Code::Busy.because("Too many requests are unanswered. This one was not started.")).to_string()
});

pub struct Session {
    call: Call,
    pub send_buffer: SendBuffer,
    accepted: Rc<Quota>,
    running: Semaphore,
    waits: Semaphore,
    /// Ends when the latest request has its place in line.
    last_queued: RefCell<Option<oneshot::Receiver<()>>>,
    subscriptions: RefCell<Vec<Following>>,
    /// Held by the subscription that has events in hand, so that only one can be waiting for the send buffer.
    delivering: Mutex<()>,
    /// Read by each call that may end the socket's own token, until its reply is on its way.
    rotating: RwLock<()>,
    /// None for a socket that only watches.
    notices: Option<InboxNotices>,
}

struct Following {
    room_name: String,
    room_keys: [String; 2],
    _stop: DropGuard,
}

impl Session {
    pub fn start(call: Call, mailbox: Option<Arc<Mailbox>>, send_buffer: SendBuffer) -> Rc<Self> {
        let session = Rc::new(Self {
            call,
            send_buffer,
            accepted: Quota::new(&REQUESTS, 0, ACCEPTED_BYTES),
            running: Semaphore::new(RUNNING_WEIGHT),
            waits: Semaphore::new(MAX_WAITS),
            last_queued: RefCell::default(),
            subscriptions: RefCell::default(),
            delivering: Mutex::default(),
            rotating: RwLock::default(),
            notices: mailbox.as_ref().map(|mailbox| InboxNotices::new(mailbox.news())),
        });
        let own = session.clone();
        spawn_until(&session.send_buffer.closed, async move {
            let _keeps_running = mailbox;
            tokio::select! {
                refusal = own.call.lapse() => {
                    let _replied = own.rotating.write().await;
                    own.send_buffer.close(Outgoing::Lapsed(refusal));
                }
                () = own.drained() => own.send_buffer.close(Outgoing::Stopping),
                () = own.notify_forever() => {}
            }
        });
        session
    }

    /// Starts a request. A frame that cannot even be queued gets its answer back at once.
    pub fn receive(self: &Rc<Self>, frame: &[u8]) -> Option<String> {
        let mut input = match Input::parse(frame) {
            Ok(input) => input,
            Err(refusal) => return Some(reply_frame("null", Err(refusal))),
        };
        let id = input.take_json("id").map_or_else(|| "null".to_owned(), |id| id.get().to_owned());
        if id.len() > MAX_ID_BYTES {
            let too_long = Code::TooLarge.because(format!("`id` is at most {MAX_ID_BYTES} bytes."));
            return Some(reply_frame("null", Err(too_long)));
        }
        let Some(name) = input.take_json("op").and_then(|name| serde_json::from_str::<String>(name.get()).ok()) else {
            return Some(reply_frame(&id, Err(Code::MissingField.because("A frame needs `op`, an operation's name."))));
        };
        if self.call.hub_is_stopping() {
            return Some(reply_frame(&id, Err(stopping())));
        }
        let Some(accepted) = self.accepted.take(frame.len().max(MIN_FRAME_BYTES)) else {
            return Some(error_frame(&id, &TOO_MANY_UNANSWERED));
        };
        let (call, queued) = self.call.next_in_line();
        let previous_queued = self.last_queued.replace(Some(queued));
        let session = self.clone();
        spawn_until(&self.send_buffer.closed, async move {
            if let Some(previous_queued) = previous_queued {
                let _ = previous_queued.await;
            }
            if let Err(refusal) = session.run(&id, &name, call, input).await {
                session.send_buffer.send(reply_frame(&id, Err(refusal))).await;
            }
            drop(accepted);
        });
        None
    }

    async fn run(self: &Rc<Self>, id: &str, name: &str, call: Call, input: Input) -> Result<(), Refusal> {
        if [Subscribe::NAME, Unsubscribe::NAME, crate::catalogue::CONNECT].contains(&name) {
            // Boxed, or every request's task would be as large as these.
            return Box::pin(self.run_own(id, name, call, input)).await;
        }
        let operation = find_operation(name, &input)?;
        let weight = if operation.route.method == "GET" { READ_WEIGHT } else { 1 };
        let _place = self.place(input.has("wait"), weight).await?;
        let _open = self.stay_open_for(&input);
        let reply = call.run(operation, input, ActionForm::Frame).await?;
        let frame = reply_frame(id, Ok(reply.json));
        // A read can be asked for again, so it need not cost the client its socket.
        if weight == READ_WEIGHT && !self.send_buffer.could_hold(frame.len()) {
            tracing::debug!("refusing a read: the socket has no space for its reply");
            return Err(Code::Busy.because("Too many replies are waiting to be read. Read them, then ask again."));
        }
        self.send_buffer.send(frame).await;
        Ok(())
    }

    /// What is not in the catalogue.
    async fn run_own(self: &Rc<Self>, id: &str, name: &str, mut call: Call, mut input: Input) -> Result<(), Refusal> {
        let subscription = |room: &str| Ok(json!(Subscription { room: room.to_owned() }).to_string());
        match name {
            Subscribe::NAME => {
                let follower = Follower::start(&mut call, input).await?;
                let stop = self.remember(&follower)?;
                self.send_buffer.send(reply_frame(id, subscription(follower.room_name()))).await;
                spawn_until(&stop, self.clone().deliver(follower));
            }
            Unsubscribe::NAME => {
                let given = Follower::named_by(&mut call, input).await?;
                let room = self.forget(&names::key(&given)).unwrap_or(given);
                self.send_buffer.send(reply_frame(id, subscription(&room))).await;
            }
            _ => {
                let needs_body = || Code::MissingField.because("`connect` needs `request`, a body for the plaza.");
                let body = Input::parse(input.take_json("request").ok_or_else(needs_body)?.get().as_bytes())?;
                let _place = self.place(body.has("wait"), READ_WEIGHT).await?;
                let _open = self.stay_open_for(&body);
                let frame = match connect::run(call, body).await {
                    Ok(data) => format!(r#"{{"id":{id},"ok":true,"data":{data}}}"#),
                    Err(refusal) => error_frame(id, &crate::wire::plaza::error(&refusal).to_string()),
                };
                self.send_buffer.send(frame).await;
            }
        }
        Ok(())
    }

    /// The reply to `rotate` has the only copy of the new secrets.
    fn stay_open_for(&self, input: &Input) -> Option<RwLockReadGuard<'_, ()>> {
        input.has("device_secret").then(|| self.rotating.try_read().ok()).flatten()
    }

    async fn place(&self, waits: bool, weight: u32) -> Result<Option<SemaphorePermit<'_>>, Refusal> {
        match waits {
            true => self.waits.try_acquire().map(Some).map_err(|_| too_many_waits()),
            false => Ok(self.running.acquire_many(weight).await.ok()),
        }
    }

    /// A second subscription to a room takes the place of the first.
    fn remember(&self, follower: &Follower) -> Result<CancellationToken, Refusal> {
        let room_keys = follower.room_keys();
        self.forget(&room_keys[0]);
        let mut subscriptions = self.subscriptions.borrow_mut();
        if subscriptions.len() == MAX_SUBSCRIPTIONS {
            return Err(Code::LimitReached.because(format!("A socket has at most {MAX_SUBSCRIPTIONS} subscriptions.")));
        }
        let stop = self.send_buffer.closed.child_token();
        let room_name = follower.room_name().to_owned();
        subscriptions.push(Following { room_name, room_keys, _stop: stop.clone().drop_guard() });
        Ok(stop)
    }

    fn forget(&self, room_key: &str) -> Option<String> {
        let mut subscriptions = self.subscriptions.borrow_mut();
        let place = subscriptions.iter().position(|each| each.room_keys.iter().any(|key| key == room_key))?;
        Some(subscriptions.swap_remove(place).room_name)
    }

    async fn deliver(self: Rc<Self>, mut follower: Follower) {
        let error = loop {
            let head = match follower.news().await {
                Ok(News::Events(head)) => head,
                Ok(News::Activity) => {
                    self.send_buffer
                        .send(json!(Push::Activity { room: follower.room_name().to_owned() }).to_string())
                        .await;
                    continue;
                }
                Err(refusal) => break refusal,
            };
            pace::await_permit().await;
            let _delivering = self.delivering.lock().await;
            match follower.take(head).await {
                Ok(push) => self.send_buffer.send(push).await,
                Err(refusal) => break refusal,
            }
            // In the same write as the events. It must not wait here, where an unsubscribe would drop it.
            if self.send_buffer.has_space(INBOX_HINT.len()) {
                self.notify_if_due().await;
            }
        };
        let ended = Push::Unsubscribed { room: follower.room_name().to_owned(), error };
        self.send_buffer.send(json!(ended).to_string()).await;
        self.forget(&follower.room_keys()[0]);
    }

    /// Ends once the hub is stopping and all that was accepted has its answer.
    async fn drained(&self) {
        self.call.hub_stops().await;
        while !self.accepted.is_empty() {
            // Boxed, as every idle socket would otherwise carry the timer.
            Box::pin(tokio::time::sleep(DRAIN_CHECK_INTERVAL)).await;
        }
    }

    async fn notify_forever(&self) {
        loop {
            let news = async {
                match &self.notices {
                    Some(notices) => notices.wait().await,
                    None => std::future::pending().await,
                }
            };
            if tokio::time::timeout(PING_INTERVAL, news).await.is_err() {
                self.send_buffer.ping();
                continue;
            }
            pace::await_permit().await;
            self.notify_if_due().await;
        }
    }

    async fn notify_if_due(&self) {
        if self.notices.as_ref().is_some_and(InboxNotices::take) {
            self.send_buffer.send(ByteString::from_static(&INBOX_HINT)).await;
        }
    }
}

fn too_many_waits() -> Refusal {
    Code::Busy.because(format!("This socket has {MAX_WAITS} waits under way. To follow many rooms, use `subscribe`."))
}

/// Once `stop` is cancelled the task is not polled again, so nothing of it can follow the reply that ended it.
fn spawn_until(stop: &CancellationToken, work: impl Future<Output = ()> + 'static) {
    // Unboxed, the task would hold `work` twice.
    let (stop, work) = (stop.clone(), Box::pin(work));
    tokio::task::spawn_local(async move {
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            () = work => {}
        }
    });
}

fn reply_frame(id: &str, reply: Result<String, Refusal>) -> String {
    match reply {
        Ok(data) => [r#"{"id":"#, id, r#","ok":true,"data":"#, &data, "}"].concat(),
        Err(problem) => error_frame(id, &ActionForm::Frame.encode(&problem)),
    }
}

fn error_frame(id: &str, error: &str) -> String {
    [r#"{"id":"#, id, r#","ok":false,"error":"#, error, "}"].concat()
}
