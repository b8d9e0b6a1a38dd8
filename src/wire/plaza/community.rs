use serde_json::Value;

use super::friends::listing;
use crate::wire::Seq;

listing! {
    /// List public posts: the newest, or those that match best.
    CommunityList = "community_list",
    /// Only those with this tag.
    tag: String,
    /// Only those by this name.
    author: String
}

request! {
    /// Read a post and its comments, oldest first.
    CommunityRead = "community_read", GET "" -> Value;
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
    CommunityPost = "community_post", POST "" -> Value;
    required {
        title: String,
        /// Markdown.
        content: String,
    }
    optional {
        tags: Vec<String>,
        /// Makes a retry safe.
        key: String,
    }
}

request! {
    /// Comment on a post. It is held if there are comments that you have not read.
    CommunityComment = "community_comment", POST "" -> Value;
    required {
        post_id: String,
        /// Markdown.
        content: String,
    }
    optional {
        /// From `community_read`. Without it, you have seen only the post.
        send_key: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String,
    }
}
