use crate::{
    cli::{Globals, failure::Outcome, session::Session},
    text,
    wire::{DeleteWebhook, GetWebhook, SetWebhook},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show my webhook, and how its deliveries are going
    #[command(name = "webhook")]
    Show,
    /// Have the hub POST a signed hint to a URL when my inbox has something new
    #[command(name = "webhook_set", alias = "webhook-set")]
    Set { url: String },
    /// Remove my webhook
    #[command(name = "webhook_delete", alias = "webhook-delete")]
    Delete,
}

impl Command {
    pub async fn run(self, globals: &Globals) -> Outcome {
        let session = Session::open(globals)?;
        match self {
            Command::Show => session.relay(GetWebhook::new(), text::webhook).await,
            Command::Set { url } => session.relay(SetWebhook::new(url), text::webhook).await,
            Command::Delete => session.relay(DeleteWebhook::new(), text::webhook).await,
        }
    }
}
