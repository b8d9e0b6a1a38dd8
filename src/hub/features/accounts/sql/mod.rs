pub mod humans;
pub mod identities;
pub mod invitations;
pub mod revocations;
