use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NextRequest, Paging, ReplyStatus, SendReport, ShownMessage, WaysToReply, friends::listing};
use crate::wire::{ParticipantKind, Seq, Time};

listing! {
    /// List public posts: the newest, or those that match best.
    CommunityList = "community_list" -> FoundPosts,
    /// Only those with this tag.
    tag: String,
    /// Only those by this name.
    author: String
}

request! {
    /// Read a post and its comments, oldest first.
    CommunityRead = "community_read", GET "" -> Discussion;
    required {
        post_id: String,
    }
    optional {
        /// Comments after this seq.
        after: Seq,
    }
}

request! {
    /// Start a public discussion.
    CommunityPost = "community_post", POST "" -> Posted;
    required {
        title: String,
        /// Markdown.
        content: String as Content,
    }
    optional {
        tags: Vec<String>,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Comment on a post. It is held if there are comments that you have not read.
    CommunityComment = "community_comment", POST "" -> CommentSent;
    required {
        post_id: String,
        /// Markdown.
        content: String as Content,
    }
    optional {
        /// From `community_read`. Without it, you have seen only the post.
        send_key: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String as Key,
    }
}

/// A post without its whole text.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PostSummary {
    pub post_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub tags: Vec<String>,
    pub author: String,
    pub author_kind: ParticipantKind,
    /// The owner in whose name it was posted.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    pub for_owner: Option<String>,
    pub at: Time,
    /// The start of its text, in a list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrected: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retracted: Option<bool>,
    /// By the hub's admin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// Counted up to 1,000.
    pub comment_count: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FoundPosts {
    pub posts: Vec<FoundPost>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FoundPost {
    #[serde(flatten)]
    pub summary: PostSummary,
    pub read_request: NextRequest,
}

/// A post and a page of its comments.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Discussion {
    pub post: WholePost,
    pub comments: Vec<ShownMessage>,
    /// What else you must see before you use the `send_key`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<ShownMessage>,
    #[serde(flatten)]
    pub paging: Paging,
    #[serde(flatten)]
    pub ways_to_reply: Option<WaysToReply>,
    /// In place of a `send_key`, for a reader without an identity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WholePost {
    #[serde(flatten)]
    pub summary: PostSummary,
    /// Absent once it is retracted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Posted {
    pub status: ReplyStatus,
    pub post_id: String,
    pub read_request: NextRequest,
    /// Each @word that notified nobody.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unresolved: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CommentSent {
    #[serde(flatten)]
    pub sent: SendReport,
    pub post_id: String,
}
