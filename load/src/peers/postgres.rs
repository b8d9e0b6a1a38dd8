//! Bare INSERTs into the hub's own Postgres. They speak its protocol in the common loop, as a driver's overhead would
//! flatter the hub.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};
use sqlx::{AssertSqlSafe, Connection, PgConnection, postgres::PgConnectOptions};

use crate::{
    door::{Link, scan},
    drive::{self, Answer, Caller, Op, Pace, Reply, Tally},
    journal::{MESSAGE_BYTES, push_message},
};

const PROTOCOL_3: i32 = 3 << 16;
const TEXT_OID: i32 = 25;

/// A new table, left to go with the hub's temporary cluster.
pub struct Table {
    pub name: &'static str,
    pub database_url: String,
    connection: PgConnection,
}

impl Table {
    pub async fn create(database_url: &str, name: &'static str) -> Result<Self> {
        let mut connection = PgConnection::connect(database_url).await.context("cannot reach the hub's Postgres")?;
        let create = format!("CREATE TABLE {name} (id bigserial PRIMARY KEY, content text NOT NULL)");
        sqlx::raw_sql(AssertSqlSafe(create)).execute(&mut connection).await?;
        Ok(Self { name, database_url: database_url.to_owned(), connection })
    }

    /// Counts its rows and drops it, so that no vacuum of it falls in a later round.
    pub async fn count_and_drop(mut self) -> Result<u64> {
        let count = format!("SELECT count(*) FROM {} WHERE octet_length(content) = {MESSAGE_BYTES}", self.name);
        let rows: i64 = sqlx::query_scalar(AssertSqlSafe(count)).fetch_one(&mut self.connection).await?;
        sqlx::raw_sql(AssertSqlSafe(format!("DROP TABLE {}", self.name))).execute(&mut self.connection).await?;
        Ok(rows as u64)
    }
}

/// One connection that commits one prepared INSERT at a time.
pub struct Inserter(Vec<Writer>);

impl Inserter {
    pub fn new(table: &Table, batch_rows: usize) -> Result<Self> {
        let options: PgConnectOptions = table.database_url.parse()?;
        let directory = options.get_socket().cloned().unwrap_or_else(|| options.get_host().into());
        let (user, database) = (options.get_username(), options.get_database().unwrap_or_default());
        let rows = if batch_rows == 1 { "VALUES ($1)" } else { "SELECT unnest($1::text[])" };
        Ok(Self(vec![Writer {
            socket: directory.join(format!(".s.PGSQL.{}", options.get_port())),
            login: format!("user\0{user}\0database\0{database}\0\0"),
            statement: format!("INSERT INTO {} (content) {rows}", table.name),
            batch_rows,
            sent: 0,
        }]))
    }

    /// Counts rows, not statements.
    pub async fn run(&mut self, duration: Duration) -> Result<Tally> {
        let mut tally = drive::run(&mut self.0, Pace::ONE_AT_A_TIME, duration).await?;
        tally.add_untimed(Op::Send, tally.count(&[Op::Send]) * (self.0[0].batch_rows as u64 - 1));
        Ok(tally)
    }
}

struct Writer {
    socket: PathBuf,
    login: String,
    statement: String,
    batch_rows: usize,
    sent: usize,
}

impl Writer {
    fn push_text(&mut self, out: &mut Vec<u8>) {
        out.extend((MESSAGE_BYTES as i32).to_be_bytes());
        push_message(out, 0, self.sent);
        self.sent += 1;
    }

    fn push_array(&mut self, out: &mut Vec<u8>) {
        // One dimension, no nulls, the type, the length and the first index.
        let header = [1, 0, TEXT_OID, self.batch_rows as i32, 1];
        out.extend(((4 * header.len() + self.batch_rows * (4 + MESSAGE_BYTES)) as i32).to_be_bytes());
        out.extend(header.into_iter().flat_map(i32::to_be_bytes));
        (0..self.batch_rows).for_each(|_| self.push_text(out));
    }
}

impl Caller for Writer {
    async fn connect(&mut self) -> Result<Link> {
        let mut link = Link::unix(&self.socket).await?;
        push_packet(&mut link.unsent, b"", |out| {
            out.extend(PROTOCOL_3.to_be_bytes().into_iter().chain(self.login.bytes()))
        });
        link.until(take_until_ready).await?;
        push_packet(&mut link.unsent, b"P", |out| out.extend(format!("s\0{}\0\0\0", self.statement).bytes()));
        push_packet(&mut link.unsent, b"S", |_| {});
        link.until(take_until_ready).await?;
        Ok(link)
    }

    fn request(&mut self, out: &mut Vec<u8>) {
        push_packet(out, b"B", |out| {
            // The unnamed portal, statement `s`, and one parameter in binary.
            out.extend_from_slice(b"\0s\0\0\x01\0\x01\0\x01");
            if self.batch_rows == 1 {
                self.push_text(out)
            } else {
                self.push_array(out)
            }
            out.extend_from_slice(&[0; 2]);
        });
        push_packet(out, b"E", |out| out.extend_from_slice(&[0; 5]));
        push_packet(out, b"S", |_| {});
    }

    fn reply(&mut self, link: &mut Link) -> Result<Option<Answer>> {
        Ok(take_until_ready(link)?.and(Answer::in_order(Reply::Done(Op::Send))))
    }
}

fn push_packet(out: &mut Vec<u8>, kind: &[u8], write_body: impl FnOnce(&mut Vec<u8>)) {
    out.extend_from_slice(kind);
    let start = out.len();
    out.extend_from_slice(&[0; 4]);
    write_body(out);
    let length = (out.len() - start) as u32;
    out[start..start + 4].copy_from_slice(&length.to_be_bytes());
}

fn take_until_ready(link: &mut Link) -> Result<Option<()>> {
    while let Some(&[kind, length @ ..]) = link.unread().first_chunk::<5>() {
        let bytes = 1 + u32::from_be_bytes(length) as usize;
        if link.unread().len() < bytes {
            break;
        }
        match (kind, link.take(bytes)) {
            (b'E', error) => bail!("Postgres refused: {}", scan::excerpt(error)),
            (b'Z', _) => return Ok(Some(())),
            _ => {}
        }
    }
    Ok(None)
}
