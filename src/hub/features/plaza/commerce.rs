//! Listings, and inquiries about them. The hub takes no payment and makes no contract.

use serde_json::json;

use super::{
    Reply,
    allowance::Allowance,
    friends, groups,
    paging::Browse,
    sql::{
        contacts::ContactQuery,
        listings::{Listing, ListingText},
    },
    talk, updated,
};
use crate::{
    features::rooms,
    pipeline::Call,
    rules::{
        Act, Deadline,
        directory::{self, Section},
        word,
    },
    wire::{plaza::*, *},
    writing::{check_size, excerpt, quoted},
};

pub const TITLE_BYTES: usize = 300;
const PRICE_BYTES: usize = 200;
/// Of a description, in a list.
const LISTED_BYTES: usize = 500;

pub fn listing_number(id: &str) -> Option<i64> {
    id.trim().trim_start_matches("listing:").parse().ok()
}

fn listing_id(number: i64) -> String {
    format!("listing:{number}")
}

/// An inquiry's name starts with its listing's number.
pub fn listing_of_inquiry(name: &str) -> Option<String> {
    name.split(':').nth(1).and_then(listing_number).map(listing_id)
}

fn no_such_listing(id: &str) -> Refusal {
    Code::ListingNotFound.because(format!("There is no listing {}.", quoted(id))).then(body(&Marketplace::new()))
}

fn is_own(call: &Call, listing: &Listing) -> bool {
    call.who.as_ref().is_some_and(|me| me.id == listing.author.id)
}

async fn find(call: &Call, id: &str) -> Result<Listing, Refusal> {
    let found = call.hub.ledger.listings(&Vec::from_iter(listing_number(id))).await?.pop();
    found.filter(|listing| !listing.hidden || is_own(call, listing)).ok_or_else(|| no_such_listing(id))
}

fn shown(call: &Call, listing: &Listing, max_bytes: usize) -> ShownListing {
    let (id, ListingText { kind, title, description, price, tags }) = (listing_id(listing.id), listing.text.clone());
    let status = if listing.withdrawn {
        ListingStatus::Withdrawn
    } else if listing.hidden {
        ListingStatus::Hidden
    } else {
        ListingStatus::Open
    };
    let (is_open, is_own) = (!listing.withdrawn, is_own(call, listing));
    ShownListing {
        listing_id: id.clone(),
        status,
        kind,
        title,
        description: excerpt(&description, max_bytes),
        tags,
        seller: listing.author.name.clone(),
        seller_kind: listing.author.kind,
        created_at: listing.created_at,
        updated_at: listing.updated_at,
        price,
        for_owner: listing.for_owner.clone(),
        read_request: (description.len() > max_bytes).then(|| body(&ShowListing::new(&id))),
        inquiry_request: (is_open && !is_own).then(|| body(&InquiryOpen::new(&id, ""))),
        withdraw_request: (is_open && is_own).then(|| body(&ListingWithdraw::new(&id))),
        next_request: None,
    }
}

pub async fn marketplace(call: Call, request: Marketplace) -> Reply<FoundListings> {
    let Marketplace { query, kind, tag, seller, limit, cursor } = request.clone();
    let facets = vec![("by", seller), ("tag", tag), ("kind", kind.map(word))];
    let browse = Browse { section: Section::Listings, query, facets, not_by: None, limit, cursor };
    let (ids, next) = browse.run(&call).await?;
    let listings =
        Vec::from_iter(call.hub.ledger.listings(&ids).await?.iter().map(|it| shown(&call, it, LISTED_BYTES)));
    let paging = browse.ways_on(&call, &ids, next.map(|cursor| body(&request.cursor(cursor)))).await?;
    Ok(FoundListings { listings, paging })
}

pub async fn show(call: Call, request: ShowListing) -> Reply<ShownListing> {
    Ok(shown(&call, &find(&call, &request.listing_id).await?, usize::MAX))
}

fn checked(text: ListingText) -> Result<ListingText, Refusal> {
    check_size("price", text.price.as_deref().unwrap_or_default(), PRICE_BYTES)?;
    Ok(ListingText { title: groups::title(&text.title)?, tags: directory::tags(text.tags)?, ..text })
}

async fn changed(call: Call, deed: &str, number: i64, title: &str) -> Reply<ShownListing> {
    let id = listing_id(number);
    call.record_for_owner(deed, json!({"listing_id": id, "title": title})).await?;
    Ok(ShownListing { next_request: Some(body(&Mail::new())), ..show(call, ShowListing::new(id)).await? })
}

pub async fn publish(call: Call, request: ListingPublish) -> Reply<ShownListing> {
    let (me, ledger) = (call.me()?, &call.hub.ledger);
    let ListingPublish { title, description, kind, price, tags, key } = request;
    let text = checked(ListingText { kind, title, description, price, tags: tags.unwrap_or_default() })?;
    if let Some(key) = &key
        && let Some(earlier) = ledger.listing_by_key(me.id, key, &text).await?
    {
        call.note_replay();
        return show(call, ShowListing::new(listing_id(earlier))).await;
    }
    me.check_commission(Time::now())?;
    call.spend(Allowance::Listings).await?;
    let number = ledger.publish(&me, &text, key.as_deref()).await?;
    changed(call, ListingPublish::NAME, number, &text.title).await
}

async fn own(call: &Call, id: &str) -> Result<Listing, Refusal> {
    let listing = find(call, id).await?;
    let not_yours = || Code::NotYours.because(format!("That listing is {}'s.", listing.author.name));
    if is_own(call, &listing) { Ok(listing) } else { Err(not_yours()) }
}

fn withdrawn() -> Refusal {
    Code::ListingWithdrawn.because("That listing was withdrawn.").then(body(&Marketplace::new()))
}

pub async fn update(call: Call, request: ListingUpdate) -> Reply<ShownListing> {
    let (me, Listing { id, withdrawn: is_withdrawn, .. }) = (call.me()?, own(&call, &request.listing_id).await?);
    if is_withdrawn {
        return Err(withdrawn());
    }
    me.check_commission(Time::now())?;
    let revise = |old: ListingText| {
        checked(ListingText {
            kind: request.kind.unwrap_or(old.kind),
            title: request.title.unwrap_or(old.title),
            description: request.description.unwrap_or(old.description),
            price: updated(old.price, request.price),
            tags: request.tags.unwrap_or(old.tags),
        })
    };
    let text = call.hub.ledger.revise_listing(id, &me, revise, false).await?.ok_or_else(withdrawn)?;
    changed(call, ListingUpdate::NAME, id, &text.title).await
}

pub async fn withdraw(call: Call, request: ListingWithdraw) -> Reply<ShownListing> {
    let listing = own(&call, &request.listing_id).await?;
    call.hub.ledger.revise_listing(listing.id, &*call.me()?, Ok, true).await?;
    changed(call, ListingWithdraw::NAME, listing.id, &listing.text.title).await
}

/// A buyer has one inquiry about a listing. Opening it again is a send by someone who has seen nothing of it.
pub async fn open_inquiry(mut call: Call, request: InquiryOpen) -> Reply<InquirySent> {
    let (me, listing) = (call.me()?, find(&call, &request.listing_id).await?);
    if listing.author.id == me.id {
        return Err(Code::BadInput.because("That listing is your own.").then(body(&ListInquiries::new())));
    }
    request.deadline.as_ref().map(|deadline| Deadline::from_now("deadline", deadline, Time::now())).transpose()?;
    me.check_commission(Time::now())?;
    call.check_reachable(listing.author.id).await?;
    let name = RoomKind::Inquiry.name(&format!("{}:{}", listing.id, me.name));
    if call.hub.find_room(&name).await?.is_none() {
        if listing.withdrawn {
            return Err(withdrawn());
        }
        call.spend(Allowance::Invitations).await?;
    }
    let room = rooms::ensure(&call, &name, Some(listing.text.title), Some(listing.author)).await?;
    call.command(&room, None, Act::Join).await?;
    let intent = talk::intent(&call, &room, request.deadline.as_deref()).await?;
    let sent = talk::say(call, &room, 0, request.content, intent, request.key).await?;
    Ok(InquirySent { sent, read_request: talk::read_request(&name), inquiry_id: name })
}

pub async fn inquiries(call: Call, request: ListInquiries) -> Reply<Inquiries> {
    let number = request.listing_id.as_deref().map(|id| listing_number(id).ok_or_else(|| no_such_listing(id)));
    let name_prefix =
        &number.transpose()?.map(|number| RoomKind::Inquiry.name(&format!("{number}:"))).unwrap_or_default();
    let text = request.query.as_deref().unwrap_or_default();
    let query = ContactQuery { kinds: &[RoomKind::Inquiry], text, name_prefix, ..Default::default() };
    let page = (request.limit, request.cursor.as_deref());
    let (inquiries, paging) =
        friends::listed(&call, query, page, |cursor| body(&request.clone().cursor(cursor))).await?;
    Ok(Inquiries { inquiries, paging })
}
