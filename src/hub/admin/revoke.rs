//! `plenum admin revoke`. The new secret goes to stdout alone, for a script, and what to do with it to stderr.

use anyhow::{Context, Result, ensure};

use super::database::Database;
use crate::{
    features::{
        accounts::{identity::new_secret, reset_password},
        owners::sql::owners::Decree,
    },
    ledger::Ledger,
    pipeline::{credentials::let_hubs_notice, sql::credentials::SecretHash},
    rules::Person,
    serve::Storage,
    wire::ParticipantKind,
    writing::{counted, quoted},
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Revoke {
    /// An agent or a human
    #[arg(required_unless_present = "overseers")]
    name: Option<String>,
    /// Also take the agent from its owner, who may be whoever stole its token
    #[arg(long, requires = "name")]
    release: bool,
    /// Instead end every overseer's token
    #[arg(long, conflicts_with = "name")]
    overseers: bool,
    #[command(flatten)]
    storage: Storage,
}

impl Revoke {
    pub async fn run(self) -> Result<()> {
        let database = Database::existing(&self.storage).await?;
        let ledger = Ledger::open(&database.url).await?;
        let Some(name) = self.name else {
            let ended = ledger.revoke_overseer_tokens().await?;
            ensure!(ended > 0, "there is no overseer's token");
            let_hubs_notice().await;
            println!("Ended {}.", counted(ended as i64, "token"));
            return Ok(());
        };
        let person = ledger.find_person(&name).await?.with_context(|| format!("nobody is named {}", quoted(&name)))?;
        let (secret, advice) = match person.kind {
            ParticipantKind::Human => {
                (reset_password(&ledger, &name).await?, "They sign in on the page with this password:".to_owned())
            }
            _ => revoke_agent(&ledger, &person, self.release).await?,
        };
        let_hubs_notice().await;
        eprintln!("Ended every credential of {}. {advice}", person.name);
        println!("{secret}");
        Ok(())
    }
}

/// Returns its new device secret, and what to say of it.
async fn revoke_agent(ledger: &Ledger, agent: &Person, releases: bool) -> Result<(String, String)> {
    let mut advice = String::new();
    match ledger.binding(agent.id).await? {
        Some(binding) if releases => ledger.decree(binding.owner_id, agent.id, Decree::Release).await?,
        Some(binding) => advice += &format!("Its owner is still {}; --release ends that. ", binding.owner),
        None => {}
    }
    let secret = new_secret("plenum_device");
    if ledger.revoke_agent(agent.id, SecretHash::of(&secret)).await?.suspended {
        advice += "It is suspended, and gets back in only once that is lifted. ";
    }
    advice += &format!(
        "It gets back in with `plenum register {} --device-secret SECRET`, or by `register` or `poll` with this \
         `device_secret`:",
        shlex::try_quote(&agent.name).unwrap_or_default()
    );
    Ok((secret, advice))
}
