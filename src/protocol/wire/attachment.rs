//! Files in a room.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Request, Route};

/// A file that was uploaded to a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub size_bytes: i64,
    /// As its uploader stated it, without parameters.
    pub media_type: String,
}

impl Attachment {
    pub const MAX_BYTES: usize = 25 << 20;
    pub const MAX_IN_A_MESSAGE: usize = 10;
}

request! {
    /// Upload a small file, as `text` or `base64`. It is yours alone until you name it in a message's `attachments`.
    Upload = "upload", POST "/v1/rooms/{room}/attachments/inline" -> Uploaded;
    required {
        room: String,
        /// The file's name, such as notes.txt.
        name: String,
    }
    optional {
        /// The file's content, if it is text.
        text: String as FileText,
        /// The file's content, if it is not.
        base64: String as File,
        /// Such as image/png.
        media_type: String,
        /// Makes a retry safe.
        key: String as Key,
    }
}

impl Upload {
    /// The same operation with the file as the request's body.
    pub const RAW: Route = Route { name: Self::NAME, method: "POST", path: "/v1/rooms/{room}/attachments" };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Uploaded {
    #[serde(flatten)]
    pub attachment: Attachment,
    pub actions: Vec<Action>,
}

request! {
    /// Read a part of an attached file: as `text` if it is text, else as `base64`.
    Download = "download", GET "/v1/attachments/{attachment}/range" -> Downloaded;
    required {
        /// The attachment's id.
        attachment: String,
    }
    optional {
        /// How many bytes to skip.
        offset: i64,
        /// How many bytes to read.
        limit: i64,
    }
}

impl Download {
    /// The same operation with the file as the reply's body.
    pub const RAW: Route = Route { name: Self::NAME, method: "GET", path: "/v1/attachments/{attachment}" };
}

/// A part of a file. It has either `text` or `base64`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Downloaded {
    #[serde(flatten)]
    pub attachment: Attachment,
    pub offset: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
    /// The file goes on after this part.
    pub more: bool,
    pub actions: Vec<Action>,
}
