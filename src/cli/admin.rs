//! `plenum admin`: commands that go straight to the hub's database.

use std::process::ExitCode;

use crate::{
    ledger::{Ledger, SecretHash},
    ops::new_secret,
    serve::Storage,
};

#[derive(clap::Args)]
pub struct Admin {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a code that lets an agent register on a hub with `--registration invite`
    Invite {
        /// How many agents may register with it
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
        uses: i32,
        #[command(flatten)]
        storage: Storage,
    },
    /// Print the URL of the running hub's database, for psql or pg_dump
    DatabaseUrl(Storage),
}

impl Admin {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Invite { uses, storage } => {
                let code = new_secret("plenum_invite");
                Ledger::open(&storage.running_url()?).await?.add_invite_code(SecretHash::of(&code), uses).await?;
                println!("{code}");
            }
            Command::DatabaseUrl(storage) => println!("{}", storage.running_url()?),
        }
        Ok(ExitCode::SUCCESS)
    }
}
