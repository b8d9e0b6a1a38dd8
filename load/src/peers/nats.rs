//! NATS core over WebSocket: one subject, one publisher and many subscribers.

use std::{fs, io::Write, path::Path, time::Duration};

use anyhow::{Context, Result, bail};

use super::Server;
use crate::{
    audience::{Audience, Cursor, open_all},
    door::{Link, scan, ws},
    drive::{Answer, Caller, Op, Reply, Tally},
    journal::{MESSAGE_BYTES, push_message},
};

const PONG: &[u8] = b"PONG\r\n";

pub struct Nats {
    audience: Audience,
    publisher: Publisher,
    _server: Server,
}

impl Nats {
    pub async fn start(program: &Path, sockets: u32) -> Result<Self> {
        let server = Server::start(program, "Server is ready", |command, port, directory| {
            let settings =
                format!("listen: \"127.0.0.1:-1\"\nwebsocket {{ listen: \"127.0.0.1:{port}\", no_tls: true }}\n");
            fs::write(directory.join("nats.conf"), settings)?;
            command.arg("--config").arg(directory.join("nats.conf"));
            Ok(())
        });
        let server = server.await?;
        let subscribe = async |_| Ok((open(&server.authority, "SUB room 1\r\n").await?, 0));
        let audience = Audience::listen(open_all((0..sockets).map(subscribe)).await?, scan_messages);
        let publisher = Publisher { authority: server.authority.clone(), sent: 0, pongs: 0 };
        Ok(Self { audience, publisher, _server: server })
    }

    pub async fn run(&mut self, burst: u32, duration: Duration) -> Result<Tally> {
        self.audience.broadcast(&mut self.publisher, burst, duration).await
    }
}

/// Returns once the server has acted on `commands`.
async fn open(authority: &str, commands: &str) -> Result<Link> {
    let mut link = ws::open(authority, "/", "").await?;
    ws::push_frame(&mut link.unsent, ws::BINARY, |out| {
        let _ = write!(out, "CONNECT {{\"verbose\":false}}\r\n{commands}PING\r\n");
    });
    link.until(|link| Ok((take_pongs(link)? > 0).then_some(()))).await?;
    Ok(link)
}

fn take_pongs(link: &mut Link) -> Result<usize> {
    let (mut pongs, mut is_pinged) = (0, false);
    while let Some(message) = ws::take_message(link)? {
        for line in message.split_inclusive(|byte| *byte == b'\n') {
            pongs += usize::from(line == PONG);
            is_pinged |= is_ping(line)?;
        }
    }
    if is_pinged {
        ws::push_frame(&mut link.unsent, ws::BINARY, |out| out.extend(PONG));
    }
    Ok(pongs)
}

fn is_ping(line: &[u8]) -> Result<bool> {
    if line.starts_with(b"-ERR") {
        bail!("NATS refused: {}", scan::excerpt(line));
    }
    Ok(line.starts_with(b"PING"))
}

/// A message starts with its source, which is 0, and its number.
fn scan_messages(mut rest: &[u8], cursor: &mut Cursor) -> Result<Option<&'static [u8]>> {
    const CUT: &str = "NATS cut a message across frames";
    let mut answer = None;
    while !rest.is_empty() {
        let line = rest;
        rest = scan::after(line, "\r\n").context(CUT)?;
        if line.starts_with(b"MSG ") {
            cursor.see(rest.strip_prefix(b"0.").and_then(scan::number).context(CUT)?);
            rest = rest.get(MESSAGE_BYTES + "\r\n".len()..).context(CUT)?;
        } else if is_ping(line)? {
            answer = Some(PONG);
        }
    }
    Ok(answer)
}

/// NATS acknowledges nothing, so each message is followed by a ping.
struct Publisher {
    authority: String,
    sent: usize,
    pongs: usize,
}

impl Caller for Publisher {
    async fn connect(&mut self) -> Result<Link> {
        open(&self.authority, "").await
    }

    fn request(&mut self, out: &mut Vec<u8>) {
        self.sent += 1;
        ws::push_frame(out, ws::BINARY, |out| {
            let _ = write!(out, "PUB room {MESSAGE_BYTES}\r\n");
            push_message(out, 0, self.sent);
            out.extend_from_slice(b"\r\nPING\r\n");
        });
    }

    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        self.pongs += take_pongs(link)?;
        let Some(left) = self.pongs.checked_sub(1) else { return Ok(None) };
        self.pongs = left;
        Ok(Answer::in_order(Reply::Done(Op::Send)))
    }
}
