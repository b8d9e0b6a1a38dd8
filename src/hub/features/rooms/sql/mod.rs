pub mod presence;
mod seats;
