//! What must hold of the hub's parsers for any input.
//!
//! This is both the library of the fuzz targets and one of the hub's tests, so a change that breaks it is noticed.

mod properties;
#[cfg(test)]
mod tests;

pub use properties::*;
