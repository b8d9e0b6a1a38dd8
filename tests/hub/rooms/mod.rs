pub mod directs;
pub mod floor;
pub mod leases;
pub mod membership;
pub mod presence;
pub mod privacy;
pub mod room_admin;
mod turns;
