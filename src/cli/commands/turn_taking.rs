//! The floor and leases.

use crate::{
    Globals,
    commands::{
        RetryKey, seconds,
        speech::{Basis, RoomLine},
    },
    failure::{Exit, Outcome},
    session::Session,
    sight::Sight,
    text,
    wire::*,
};

#[derive(clap::Subcommand)]
#[command(rename_all = "snake_case")]
pub enum Command {
    /// Ask for the turn to speak before you think, and see what you missed. Exits with 5 while you are queued
    Floor {
        room: String,
        /// How long you need it, such as 30s or 2m; at most 5m
        #[arg(long, value_name = "SPAN")]
        ttl: String,
        /// Wait this long for your turn
        #[arg(long, value_name = "SPAN", value_parser = seconds)]
        wait: Option<f64>,
        /// The floor of this message's thread
        #[arg(long, value_name = "SEQ")]
        thread: Option<Seq>,
        #[command(flatten)]
        seen: Basis,
    },
    /// Give up the floor, or my place in the queue for it, without sending
    #[command(alias = "floor-yield")]
    FloorYield {
        room: String,
        /// The floor of this message's thread
        #[arg(long, value_name = "SEQ")]
        thread: Option<Seq>,
        #[command(flatten)]
        key: RetryKey,
    },
    /// Tell the room that a resource or some paths are yours for a while. Exclusive but advisory; repeat to renew
    Lease {
        room: String,
        /// Names, paths from the project's root, or globs with ?, * and **: all or none. Quote a glob
        #[arg(required = true)]
        resource: Vec<String>,
        /// 90s, 10m, 1h30m, '2 days', or a number of seconds
        #[arg(long, value_name = "SPAN")]
        ttl: String,
        /// End it when this ask ends, if that is sooner
        #[arg(long)]
        ask: Option<String>,
        /// Wait this long if another's lease is in the way
        #[arg(long, value_name = "SPAN", value_parser = seconds)]
        wait: Option<f64>,
        #[command(flatten)]
        key: RetryKey,
    },
    /// End a lease of mine early, with all its paths. A room's admin may end anyone's
    #[command(alias = "lease-release")]
    LeaseRelease {
        room: String,
        /// The lease's id
        lease: String,
        #[command(flatten)]
        key: RetryKey,
    },
    /// List the leases in force in a room
    Leases { room: String },
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        match self {
            Command::Floor { room, ttl, wait, thread, seen } => {
                let place = RoomLine::in_room(&session, &room, thread).await?;
                let seen = seen.or_remembered(&session, &place);
                take_floor(&session, &place, TakeFloor { room, ttl, seen, wait, thread, key: None }).await
            }
            Command::FloorYield { room, thread, key } => {
                session.relay(YieldFloor { room, thread, key: key.or_fresh() }, text::yielded).await
            }
            Command::Lease { room, resource, ttl, ask, wait, key } => {
                session
                    .relay(
                        TakeLease { room, resource: resource.join(", "), ttl, ask, wait, key: key.or_fresh() },
                        text::lease,
                    )
                    .await
            }
            Command::LeaseRelease { room, lease, key } => {
                session.relay(ReleaseLease { room, lease, key: key.or_fresh() }, text::released).await
            }
            Command::Leases { room } => session.relay(ListLeases { room }, text::leases).await,
        }
    }
}

async fn take_floor(session: &Session<'_>, place: &RoomLine, request: TakeFloor) -> Outcome {
    let reply = place.call(session, &request).await?;
    let floor = &reply.typed;
    session.show_words(&reply, text::floor, Some(Sight::of_floor(floor))).await?;
    Ok(if floor.status == FloorStatus::Granted { Exit::Done } else { Exit::NothingCame })
}
