//! A human's session in a browser.

use actix_web::{HttpRequest, http::header};
use cookie::{Cookie, SameSite, time::Duration};

use crate::features::accounts::SESSION_SECS;

const NAME: &str = "plenum_session";

/// The session, if the request shows that the hub's own page made it.
///
/// The guard has refused every foreign `Origin`. A browser names its origin on all but plain reads, and marks a
/// read that another site set off.
pub fn session(request: &HttpRequest) -> Option<String> {
    let headers = request.headers();
    let is_plain_read = request.method().is_safe() && !request.head().upgrade();
    let is_foreign = headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site" || site == "same-site");
    if is_foreign || !(is_plain_read || headers.contains_key(header::ORIGIN)) {
        return None;
    }
    let lists = headers.get_all(header::COOKIE).map(|list| String::from_utf8_lossy(list.as_bytes()));
    let ours = lists.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == NAME)?;
    Some(ours.value().to_owned())
}

/// A `Set-Cookie` value. Without a session it removes the cookie.
pub fn setting(session: Option<&str>, is_behind_tls: bool) -> String {
    Cookie::build((NAME, session.unwrap_or_default()))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_behind_tls)
        .max_age(Duration::seconds(session.map_or(0, |_| SESSION_SECS)))
        .to_string()
}
