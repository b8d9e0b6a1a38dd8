//! A socket's actor: frames in, frames out. This is the only file that uses `actix-web-actors`.

use std::rc::Rc;

use actix::{Actor, ActorContext, AsyncContext, StreamHandler};
use actix_web::{HttpRequest, HttpResponse, web};
use actix_web_actors::ws::{CloseCode, Message, ProtocolError, WebsocketContext, WsResponseBuilder};
use local_channel::mpsc;

use super::{
    Guard, http,
    inflow::{Incoming, Inflow},
    send_buffer::{Outgoing, SendBuffer},
    session::Session,
};
use crate::{
    pipeline::Hub,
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
        let (send_buffer, outgoing) = SendBuffer::new(guard.stall);
        let incoming = Some(Box::new(Inflow::new(frames, guard.patience())));
        let socket = Socket { session: Session::start(call, mailbox, send_buffer), outgoing: Some(outgoing), incoming };
        let response = WsResponseBuilder::new(socket, &request, futures_util::stream::pending()).start();
        response.map_err(|error| Code::BadInput.because(format!("This route takes a WebSocket handshake: {error}.")))
    };
    accept.await.unwrap_or_else(|refusal: Refusal| http::problem_response(&refusal))
}

struct Socket {
    session: Rc<Session>,
    outgoing: Option<mpsc::Receiver<Outgoing>>,
    incoming: Option<Box<Inflow>>,
}

type Context = WebsocketContext<Socket>;

impl Actor for Socket {
    type Context = Context;

    fn started(&mut self, context: &mut Context) {
        if let Some(incoming) = self.incoming.take() {
            context.add_stream(incoming);
        }
        if let Some(outgoing) = self.outgoing.take() {
            context.add_stream(outgoing);
        }
    }
}

/// Not `stopped`: a connection that breaks drops its actor without stopping it.
impl Drop for Socket {
    fn drop(&mut self) {
        crate::metrics::METRICS.sockets.dec();
        self.session.send_buffer.closed.cancel();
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

impl StreamHandler<Incoming> for Socket {
    fn handle(&mut self, incoming: Incoming, context: &mut Context) {
        match incoming {
            Incoming::Request(frame) => self.receive(&frame, context),
            Incoming::Ping(bytes) => context.pong(&bytes),
            Incoming::Pong => {}
            Incoming::Close(reason) => {
                context.close(reason);
                context.stop();
            }
        }
    }
}

/// actix is given no bytes to read, as [`Inflow`] has them.
impl StreamHandler<Result<Message, ProtocolError>> for Socket {
    fn handle(&mut self, _: Result<Message, ProtocolError>, _: &mut Context) {}
}

impl Socket {
    fn receive(&self, frame: &[u8], context: &mut Context) {
        if let Some(refusal) = self.session.receive(frame) {
            context.text(refusal);
        }
    }
}

fn close(context: &mut Context, code: CloseCode, reason: &str) {
    context.close(Some((code, reason).into()));
    context.stop();
}
