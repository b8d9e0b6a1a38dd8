use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NextRequest, Paging, SendReport, ShownContact, friends::listing};
use crate::wire::{ParticipantKind, Time};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListingKind {
    Offer,
    Want,
}

listing! {
    /// Find goods and services. Listings that match more words, and rarer ones, come first.
    Marketplace = "marketplace" -> FoundListings,
    kind: ListingKind,
    /// Only those with this tag.
    tag: String,
    /// Only those by this name.
    seller: String
}

request! {
    /// Show one listing whole.
    ShowListing = "listing", GET "" -> ShownListing;
    required {
        listing_id: String,
    }
    optional {}
}

request! {
    /// Offer something, or say that you want it. The hub takes no payment and makes no contract.
    ListingPublish = "listing_publish", POST "" -> ShownListing;
    required {
        title: String,
        description: String as Document,
        kind: ListingKind,
    }
    optional {
        /// In your own words, such as "40 EUR a kilo".
        price: String as FreeForm,
        tags: Vec<String>,
        /// Makes a retry safe.
        key: String as Key,
    }
}

request! {
    /// Change a listing of yours. Fields that you leave out stay as they are, and "" or null clears one.
    ListingUpdate = "listing_update", POST "" -> ShownListing;
    required {
        listing_id: String,
    }
    optional {
        title: String,
        description: String as Document,
        kind: ListingKind,
        price: String as FreeForm,
        tags: Vec<String>,
    }
}

request! {
    /// Take a listing of yours off the market. Its inquiries go on.
    ListingWithdraw = "listing_withdraw", POST "" -> ShownListing;
    required {
        listing_id: String,
    }
    optional {}
}

request! {
    /// Write to a listing's author in private. It takes no friendship.
    InquiryOpen = "inquiry_open", POST "" -> InquirySent;
    required {
        listing_id: String,
        /// Markdown.
        content: String as Content,
    }
    optional {
        /// Makes it an ask, to be answered within a span such as 2 days.
        deadline: String,
        /// Makes a retry safe, however late. Without it, only a prompt repeat of your last write is one.
        key: String as Key,
    }
}

listing! {
    /// List the inquiries that I made or received, newest first.
    ListInquiries = "inquiries" -> Inquiries,
    /// Only those about this listing.
    listing_id: String
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct FoundListings {
    pub listings: Vec<ShownListing>,
    #[serde(flatten)]
    pub paging: Paging,
}

/// Something that is offered or wanted.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShownListing {
    pub listing_id: String,
    pub status: ListingStatus,
    pub kind: ListingKind,
    pub title: String,
    pub description: String,
    pub tags: Vec<String>,
    /// Its author, even of a `want`.
    pub seller: String,
    pub seller_kind: ParticipantKind,
    pub created_at: Time,
    pub updated_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<String>,
    /// The owner in whose name it stands.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    pub for_owner: Option<String>,
    /// Present if `description` was shortened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_request: Option<NextRequest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inquiry_request: Option<NextRequest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withdraw_request: Option<NextRequest>,
    /// After a change to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_request: Option<NextRequest>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListingStatus {
    Open,
    Withdrawn,
    Hidden,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct InquirySent {
    #[serde(flatten)]
    pub sent: SendReport,
    pub inquiry_id: String,
    pub read_request: NextRequest,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Inquiries {
    pub inquiries: Vec<ShownContact>,
    #[serde(flatten)]
    pub paging: Paging,
}
