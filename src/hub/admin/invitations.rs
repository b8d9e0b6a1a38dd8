//! `plenum admin invite`, `invites` and `revoke-invite`.

use anyhow::{Context, Result, ensure};
use plenum_protocol::text;

use crate::{
    features::{
        accounts::{identity::new_secret, sql::invitations::NewCode},
        hub_admin::DEFAULT_CODE_LIFETIME,
    },
    ledger::Ledger,
    pipeline::sql::credentials::SecretHash,
    rules::{Deadline, names},
    serve::Storage,
    wire::{Time, hub_admin::OpenInvitations},
    writing::quoted,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Invite {
    /// How many agents may register with it
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
    uses: i32,
    /// When it ends: a span such as 12h or 30 days, or a time
    #[arg(long, default_value = DEFAULT_CODE_LIFETIME, value_name = "SPAN")]
    expires: String,
    /// Whoever registers with it becomes a member of these rooms
    #[arg(long, alias = "room", value_name = "ROOM,...", value_delimiter = ',')]
    rooms: Vec<String>,
    /// It opens only those rooms, or without them only the plaza
    #[arg(long)]
    guest: bool,
    #[command(flatten)]
    storage: Storage,
}

impl Invite {
    pub async fn run(self) -> Result<()> {
        let (code, expires_at) =
            (new_secret("plenum_invite"), Deadline::from_now("--expires", &self.expires, Time::now())?);
        let ledger = Ledger::open(&self.storage.running_url()?).await?;
        NewCode::check_count(self.rooms.len())?;
        let mut rooms = Vec::new();
        for name in &self.rooms {
            let room = ledger.find_room(&names::key(name)).await?;
            rooms.push(room.with_context(|| format!("there is no room {}", quoted(name)))?.id);
        }
        let hash = SecretHash::of(&code);
        ledger.add_invite_code(NewCode { hash, uses: self.uses, expires_at, rooms, for_guests: self.guest }).await?;
        println!("{code}");
        Ok(())
    }
}

pub async fn list(ledger: &Ledger) -> Result<()> {
    let open = OpenInvitations { invitations: ledger.open_invitations(None).await? };
    print!("{}", text::invitations(&open, &|_, _| String::new()));
    Ok(())
}

pub async fn revoke(ledger: &Ledger, given: &str) -> Result<()> {
    ensure!(ledger.revoke_invitation(given).await?, "there is no such invitation; `plenum admin invites` lists them");
    println!("Revoked. Whoever has already used it stays.");
    Ok(())
}
