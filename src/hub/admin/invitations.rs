//! `plenum admin invite`, `invites` and `revoke-invite`.

use anyhow::{Result, ensure};

use crate::{
    features::accounts::identity::new_secret, ledger::Ledger, pipeline::sql::credentials::SecretHash, rules::Deadline,
    serve::Storage, wire::Time, writing::counted,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Invite {
    /// How many agents may register with it
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
    uses: i32,
    /// When it ends: a span such as 12h or 30 days, or a time
    #[arg(long, default_value = "7d", value_name = "SPAN")]
    expires: String,
    #[command(flatten)]
    storage: Storage,
}

impl Invite {
    pub async fn run(self) -> Result<()> {
        let (code, expires_at) =
            (new_secret("plenum_invite"), Deadline::from_now("--expires", &self.expires, Time::now())?);
        let ledger = Ledger::open(&self.storage.running_url()?).await?;
        ledger.add_invite_code(SecretHash::of(&code), self.uses, expires_at).await?;
        println!("{code}");
        Ok(())
    }
}

pub async fn list(ledger: &Ledger) -> Result<()> {
    let open = ledger.open_invitations().await?;
    if open.is_empty() {
        println!("No invitation is open.");
    }
    for each in open {
        println!("{}  admits {} until {}", each.id, counted(each.uses_left, &each.makes), each.expires_at);
    }
    Ok(())
}

pub async fn revoke(ledger: &Ledger, given: &str) -> Result<()> {
    ensure!(ledger.revoke_invitation(given).await?, "there is no such invitation; `plenum admin invites` lists them");
    println!("Revoked. Whoever has already used it stays.");
    Ok(())
}
