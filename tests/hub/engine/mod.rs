pub mod faults;
pub mod panics;
pub mod private_postgres;
pub mod storage;
