pub mod pushes;
pub mod tasks;
