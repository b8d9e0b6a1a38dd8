//! A socket's actor: frames in, frames out. This is the only file that uses `actix-web-actors`.

use std::rc::Rc;

use actix::{Actor, ActorContext, AsyncContext, StreamHandler};
use actix_http::ws::Item;
use actix_web::{HttpRequest, HttpResponse, web};
use actix_web_actors::ws::{CloseCode, Message, ProtocolError, WebsocketContext, WsResponseBuilder};
use tokio::sync::mpsc;

use super::{
    Guard, http,
    outbox::{Outbox, Outgoing},
    session::Session,
};
use crate::{
    ops::{Hub, MOST_INPUT_BYTES},
    wire::{CLOSE_RECONNECT, CLOSE_UNAUTHORIZED, Code, Refusal},
};

pub const PATH: &str = "/v1/ws";

pub async fn upgrade(
    hub: web::Data<Hub>,
    guard: web::Data<Guard>,
    request: HttpRequest,
    frames: web::Payload,
) -> HttpResponse {
    let accept = async {
        let mut call = http::call(hub, &request).await?;
        let mailbox = call.listen(request.query_string().split('&').any(|pair| pair == "watch=true")).await?;
        crate::metrics::METRICS.sockets.inc();
        let (outbox, outgoing) = Outbox::new(guard.stall);
        let socket =
            Socket { session: Session::start(call, mailbox, outbox), outgoing: Some(outgoing), partial: Vec::new() };
        let response = WsResponseBuilder::new(socket, &request, frames).frame_size(MOST_INPUT_BYTES).start();
        response.map_err(|error| Code::BadInput.because(format!("This route takes a WebSocket handshake: {error}.")))
    };
    accept.await.unwrap_or_else(|refusal: Refusal| http::problem_response(&refusal))
}

struct Socket {
    session: Rc<Session>,
    outgoing: Option<mpsc::UnboundedReceiver<Outgoing>>,
    /// A message that is arriving in fragments.
    partial: Vec<u8>,
}

type Context = WebsocketContext<Socket>;

impl Actor for Socket {
    type Context = Context;

    fn started(&mut self, context: &mut Context) {
        if let Some(mut outgoing) = self.outgoing.take() {
            context.add_stream(futures_util::stream::poll_fn(move |waker| outgoing.poll_recv(waker)));
        }
    }
}

/// Not `stopped`: a connection that breaks drops its actor without stopping it.
impl Drop for Socket {
    fn drop(&mut self) {
        crate::metrics::METRICS.sockets.dec();
        self.session.outbox.closed.cancel();
    }
}

impl StreamHandler<Outgoing> for Socket {
    fn handle(&mut self, outgoing: Outgoing, context: &mut Context) {
        match outgoing {
            Outgoing::Text(text, _space) => context.text(text),
            Outgoing::Ping => context.ping(b""),
            Outgoing::Stalled => close(context, CLOSE_RECONNECT.into(), "too far behind: reconnect and resume"),
            Outgoing::Stopping => close(context, CLOSE_RECONNECT.into(), "the hub is stopping: reconnect and resume"),
            Outgoing::Lapsed(refusal) => close(context, CLOSE_UNAUTHORIZED.into(), &refusal.code),
        }
    }
}

impl StreamHandler<Result<Message, ProtocolError>> for Socket {
    fn handle(&mut self, message: Result<Message, ProtocolError>, context: &mut Context) {
        match message {
            Ok(Message::Text(text)) => self.receive(text.as_bytes(), context),
            Ok(Message::Binary(bytes)) => self.receive(&bytes, context),
            Ok(Message::Continuation(fragment)) => self.gather(fragment, context),
            Ok(Message::Ping(bytes)) => context.pong(&bytes),
            Ok(Message::Pong(_) | Message::Nop) => {}
            Ok(Message::Close(reason)) => {
                context.close(reason);
                context.stop();
            }
            Err(ProtocolError::Overflow) => close_as_too_large(context),
            Err(_) => close(context, CloseCode::Protocol, "not a valid WebSocket frame"),
        }
    }
}

impl Socket {
    fn receive(&self, frame: &[u8], context: &mut Context) {
        if let Some(refusal) = self.session.receive(frame) {
            context.text(refusal);
        }
    }

    fn gather(&mut self, fragment: Item, context: &mut Context) {
        let (Item::FirstText(bytes) | Item::FirstBinary(bytes) | Item::Continue(bytes) | Item::Last(bytes)) = &fragment;
        if self.partial.len() + bytes.len() > MOST_INPUT_BYTES {
            return close_as_too_large(context);
        }
        self.partial.extend_from_slice(bytes);
        if matches!(fragment, Item::Last(_)) {
            let frame = std::mem::take(&mut self.partial);
            self.receive(&frame, context);
        }
    }
}

fn close_as_too_large(context: &mut Context) {
    close(context, CloseCode::Size, &format!("a message is at most {MOST_INPUT_BYTES} bytes"));
}

fn close(context: &mut Context, code: CloseCode, reason: &str) {
    context.close(Some((code, reason).into()));
    context.stop();
}
