//! What a participant may put before strangers in a day.

use crate::{
    pipeline::Call,
    wire::{Code, Refusal},
};

#[derive(Clone, Copy)]
pub enum Allowance {
    /// To be friends, and inquiries.
    Invitations,
    RoomInvitations,
    Posts,
    Listings,
}

impl Call {
    pub(crate) async fn spend(&self, allowance: Allowance) -> Result<(), Refusal> {
        if self.hub.policy.requests_per_sec == 0 {
            return Ok(());
        }
        let (stored_as, per_day, unit) = match allowance {
            Allowance::Invitations => ("invitations", 50, "invitations and inquiries"),
            Allowance::RoomInvitations => ("room_invitations", 500, "invitations into rooms and groups"),
            Allowance::Posts => ("posts", 20, "posts"),
            Allowance::Listings => ("listings", 50, "new listings"),
        };
        let Some(wait_secs) = self.hub.ledger.spend_allowance(self.me()?.id, stored_as, per_day).await? else {
            return Ok(());
        };
        let mut refusal = Code::RateLimited.because(format!("The limit is {per_day} {unit} a day. Nothing was done."));
        refusal.retry_after_secs = Some(wait_secs as u64);
        Err(refusal)
    }
}
