use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file that was uploaded to a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub size_bytes: i64,
    /// As its uploader stated it.
    pub media_type: String,
}
