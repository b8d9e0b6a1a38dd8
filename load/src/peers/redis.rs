//! Redis Streams with `appendfsync always`: a stream for each client.

use std::{io::Write, path::Path, time::Duration};

use anyhow::{Context, Result, bail};

use super::Server;
use crate::{
    door::{Link, scan},
    drive::{self, Answer, Caller, Op, Pace, Reply, Tally},
    journal::{MESSAGE_BYTES, push_message},
};

pub struct Redis {
    writers: Vec<Writer>,
    server: Server,
}

impl Redis {
    pub async fn start(program: &Path, clients: u32) -> Result<Self> {
        let server = Server::start(program, "Ready to accept connections", |command, port, directory| {
            command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--dir"]).arg(directory);
            command.args(["--appendonly", "yes", "--appendfsync", "always"]);
            // No snapshot or rewrite, which would run on into the hub's turn.
            command.args(["--save", "", "--auto-aof-rewrite-percentage", "0"]);
            Ok(())
        });
        let server = server.await?;
        let writer = |stream: usize| {
            let key = format!("room-{stream}");
            let opening = format!(
                "*5\r\n$4\r\nXADD\r\n${}\r\n{key}\r\n$1\r\n*\r\n$7\r\ncontent\r\n${MESSAGE_BYTES}\r\n",
                key.len()
            );
            Writer { authority: server.authority.clone(), stream, opening, sent: 0 }
        };
        Ok(Self { writers: (0..clients as usize).map(writer).collect(), server })
    }

    pub async fn run(&mut self, duration: Duration) -> Result<Tally> {
        drive::run(&mut self.writers, Pace::ONE_AT_A_TIME, duration).await
    }

    pub async fn stored(&self) -> Result<u64> {
        let (mut link, mut sum) = (Link::tcp(&self.server.authority).await?, 0);
        for writer in &self.writers {
            write!(link.unsent, "XLEN room-{}\r\n", writer.stream)?;
            let rest_bytes = link.until(|link| Ok(scan::after(link.unread(), "\r\n").map(<[u8]>::len))).await?;
            let line = link.take(link.unread().len() - rest_bytes);
            sum += line.strip_prefix(b":").and_then(scan::number).context("Redis gave no length")? as u64;
        }
        Ok(sum)
    }
}

struct Writer {
    authority: String,
    stream: usize,
    opening: String,
    sent: usize,
}

impl Caller for Writer {
    async fn connect(&mut self) -> Result<Link> {
        Link::tcp(&self.authority).await
    }

    fn request(&mut self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.opening.as_bytes());
        push_message(out, self.stream, self.sent);
        out.extend_from_slice(b"\r\n");
        self.sent += 1;
    }

    /// The new entry's id, as a line with its length and a line with itself.
    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        let unread = link.unread();
        if unread.first().is_some_and(|kind| *kind != b'$') {
            bail!("Redis refused: {}", scan::excerpt(unread));
        }
        let Some(rest) = scan::after(unread, "\r\n").and_then(|id| scan::after(id, "\r\n")) else { return Ok(None) };
        link.take(unread.len() - rest.len());
        Ok(Answer::in_order(Reply::Done(Op::Send)))
    }
}
