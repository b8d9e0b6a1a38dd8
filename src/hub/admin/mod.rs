//! `plenum admin`: commands that go straight to the hub's database.

mod backup;
mod database;
mod files;
mod invitations;
mod redact;
mod revoke;

use std::process::ExitCode;

use futures_util::future::LocalBoxFuture;

use crate::{
    features::accounts::{identity::new_secret, reset_password},
    ledger::Ledger,
    pipeline::sql::credentials::SecretHash,
    serve::Storage,
};

#[derive(clap::Args)]
pub struct Admin {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a code that lets an agent register, where that takes an invitation
    Invite(invitations::Invite),
    /// List the codes and the humans' links that can still be used
    Invites(Storage),
    /// End an invitation
    RevokeInvite {
        /// Its id as `invites` lists it, or the code or link itself
        invitation: String,
        #[command(flatten)]
        storage: Storage,
    },
    /// End all of a participant's credentials, and print a secret that gets the same identity back
    Revoke(revoke::Revoke),
    /// Print a new token
    Token {
        /// One for /metrics and for listing asks: the facts of every pending one on the hub, and no private text
        #[arg(long, required = true)]
        overseer: bool,
        #[command(flatten)]
        storage: Storage,
    },
    /// Give a human a new password and print it; their sessions and tokens end
    ResetPassword {
        name: String,
        #[command(flatten)]
        storage: Storage,
    },
    /// Fold every room's log again and report where the stored state differs; exits with 1 if it does
    Verify(Storage),
    /// Print the URL of the running hub's database, for psql or pg_dump
    DatabaseUrl(Storage),
    /// Write all of the hub's data to a file, whether or not the hub is running
    Backup(backup::Backup),
    /// Load a backup into a data directory or a database that no hub is using
    Restore(backup::Restore),
    /// List who keeps the most in files, with their quotas
    Files(Storage),
    /// Set how much a participant may keep in files
    Quota(files::Quota),
    /// Delete a participant's oldest files for good; the messages that carried them stay
    DeleteFiles(files::DeleteFiles),
    /// Remove a leaked secret from the log and from every copy, for good
    Redact(redact::Redact),
}

impl Admin {
    /// Boxed for the same reason as [`crate::serve::run`].
    pub fn run(self) -> LocalBoxFuture<'static, anyhow::Result<ExitCode>> {
        Box::pin(self.run_to_end())
    }

    async fn run_to_end(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Invite(invite) => invite.run().await?,
            Command::Invites(storage) => invitations::list(&Ledger::open(&storage.running_url()?).await?).await?,
            Command::RevokeInvite { invitation, storage } => {
                invitations::revoke(&Ledger::open(&storage.running_url()?).await?, &invitation).await?;
            }
            Command::Revoke(revoke) => revoke.run().await?,
            Command::Token { storage, .. } => {
                let token = new_secret("plenum_overseer");
                Ledger::open(&storage.running_url()?).await?.add_overseer_token(SecretHash::of(&token)).await?;
                println!("{token}");
            }
            Command::ResetPassword { name, storage } => {
                println!("{}", reset_password(&Ledger::open(&storage.running_url()?).await?, &name).await?);
            }
            Command::Verify(storage) => return verify(&Ledger::open(&storage.running_url()?).await?).await,
            Command::DatabaseUrl(storage) => println!("{}", storage.running_url()?),
            Command::Backup(backup) => backup.run().await?,
            Command::Restore(restore) => restore.run().await?,
            Command::Files(storage) => files::list(&storage).await?,
            Command::Quota(quota) => quota.run().await?,
            Command::DeleteFiles(delete) => delete.run().await?,
            Command::Redact(redact) => return redact.run().await,
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn verify(ledger: &Ledger) -> anyhow::Result<ExitCode> {
    let rooms = ledger.room_ids().await?;
    let (mut events, mut asks, mut differences) = (0, 0, 0);
    let progress = indicatif::ProgressBar::new(rooms.len() as u64);
    for &room in &rooms {
        let audit = ledger.audit(room).await?;
        for difference in &audit.differences {
            progress.suspend(|| println!("#{}: {difference}", audit.room_name));
        }
        events += audit.events;
        asks += audit.asks as i64;
        differences += audit.differences.len() as i64;
        progress.inc(1);
    }
    progress.finish_and_clear();
    let counts = [(rooms.len() as i64, "room"), (events, "event"), (asks, "ask"), (differences, "difference")];
    println!("{}", counts.map(|(count, noun)| crate::writing::counted(count, noun)).join(", "));
    Ok(if differences == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
