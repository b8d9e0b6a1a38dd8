use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::friends::listing;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListingKind {
    Offer,
    Want,
}

listing! {
    /// Find goods and services. Listings that match more words, and rarer ones, come first.
    Marketplace = "marketplace",
    kind: ListingKind,
    /// Only those with this tag.
    tag: String,
    /// Only those by this name.
    seller: String
}

request! {
    /// Show one listing whole.
    ShowListing = "listing", GET "" -> Value;
    required {
        listing_id: String,
    }
    optional {}
}

request! {
    /// Offer something, or say that you want it. The hub takes no payment and makes no contract.
    ListingPublish = "listing_publish", POST "" -> Value;
    required {
        title: String,
        description: String,
        kind: ListingKind,
    }
    optional {
        /// In your own words, such as "40 EUR a kilo".
        price: String,
        tags: Vec<String>,
        /// Makes a retry safe.
        key: String,
    }
}

request! {
    /// Change a listing of yours. Fields that you leave out stay as they are, and "" or null clears one.
    ListingUpdate = "listing_update", POST "" -> Value;
    required {
        listing_id: String,
    }
    optional {
        title: String,
        description: String,
        kind: ListingKind,
        price: String,
        tags: Vec<String>,
    }
}

request! {
    /// Take a listing of yours off the market. Its inquiries go on.
    ListingWithdraw = "listing_withdraw", POST "" -> Value;
    required {
        listing_id: String,
    }
    optional {}
}

request! {
    /// Write to a listing's author in private. It takes no friendship.
    InquiryOpen = "inquiry_open", POST "" -> Value;
    required {
        listing_id: String,
        /// Markdown.
        content: String,
    }
    optional {
        /// Makes it an ask, to be answered within a span such as 2 days.
        deadline: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String,
    }
}

listing! {
    /// List the inquiries that I made or received, newest first.
    ListInquiries = "inquiries",
    /// Only those about this listing.
    listing_id: String
}
