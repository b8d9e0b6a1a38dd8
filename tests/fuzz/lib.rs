//! The hub's parsers, taken from its source by path, and what must hold of them for any input.
//!
//! This is both the library of the fuzz targets and one of the hub's tests, so a change that breaks it is noticed.

#![allow(dead_code, unused_imports, reason = "the hub uses more of these files than the properties do")]

mod properties;
#[cfg(test)]
mod tests;

pub use properties::*;

#[path = "../../src/ops/receipt.rs"]
mod receipt;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/wire/mod.rs"]
mod wire;

#[path = "../../src/rules"]
mod rules {
    pub mod deadline;
    pub mod glob;
    pub mod limits;
    pub mod markdown;
    pub mod mentions;
    pub mod names;
    pub mod resource;
    pub mod text;
    pub mod when;

    pub mod search {
        pub mod excerpt;
        pub mod key;
        pub mod query;
        pub mod words;

        pub use key::Key;

        pub fn keys_in(text: &str) -> Vec<Key> {
            let mut keys = Vec::new();
            Key::each_in(text, |key| keys.push(key));
            keys
        }
    }

    // The rest stands in for what those files take from parts of the hub that are left out.
    pub type PersonId = i64;
    pub type RoomId = i64;

    pub fn word(variant: impl serde::Serialize) -> String {
        serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
    }

    pub mod sealed {
        pub const NOTICE: &str = "encrypted";
    }
}

mod ledger {
    pub type Marks = (Vec<(i64, i64)>, Vec<(i64, i64)>);
}
