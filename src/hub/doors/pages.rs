//! The web page: its files from inside the binary, under a policy that lets nothing else run.

use std::{io::Write, sync::LazyLock};

use actix_web::{
    HttpRequest, HttpResponse,
    http::header::{self, HeaderName},
    web::Bytes,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use dashmap::DashMap;
use flate2::{Compression, write::GzEncoder};

#[derive(rust_embed::Embed)]
#[folder = "static/page"]
struct Files;

/// The first segments of the paths that the page shows.
const VIEWS: [&str; 12] = [
    "rooms",
    "waiting",
    "ledger",
    "search",
    "join",
    "sign-in",
    "settings",
    "meet",
    "community",
    "market",
    "messages",
    "confirm",
];

const GUARDS: [(HeaderName, &str); 6] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CROSS_ORIGIN_OPENER_POLICY, "same-origin"),
    // Checked on each load, so that a new hub never runs with old modules.
    (header::CACHE_CONTROL, "no-cache"),
    (header::VARY, "Accept, Accept-Encoding"),
];

/// By the hash of the file.
static COMPRESSED: LazyLock<DashMap<[u8; 32], Bytes>> = LazyLock::new(DashMap::new);

pub fn is_wanted_by(request: &HttpRequest) -> bool {
    accepts(request, header::ACCEPT, "text/html")
}

/// None if the request is not for the page or one of its files.
pub fn serve(request: &HttpRequest) -> Option<HttpResponse> {
    let (first, rest) = request.path().get(1..).map(|path| path.split_once('/').unwrap_or((path, "")))?;
    let name = match first {
        _ if !request.method().is_safe() => return None,
        "page" => rest,
        _ if first.is_empty() || VIEWS.contains(&first) => "index.html",
        _ => return None,
    };
    let file = Files::get(name)?;
    let hash = file.metadata.sha256_hash();
    let tag = format!("W/\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(&hash[..12]));
    let is_cached = accepts(request, header::IF_NONE_MATCH, &tag);
    let mut response = if is_cached { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    for header in GUARDS {
        response.insert_header(header);
    }
    response.insert_header((header::ETAG, tag)).content_type(media_type(name));
    Some(if is_cached {
        response.finish()
    } else if accepts(request, header::ACCEPT_ENCODING, "gzip") {
        let body = COMPRESSED.entry(hash).or_insert_with(|| gzip(&file.data)).clone();
        response.insert_header((header::CONTENT_ENCODING, "gzip")).body(body)
    } else {
        response.body(file.data.into_owned())
    })
}

fn accepts(request: &HttpRequest, header: HeaderName, wanted: &str) -> bool {
    request.headers().get_all(header).any(|list| list.to_str().is_ok_and(|list| list.contains(wanted)))
}

fn gzip(bytes: &[u8]) -> Bytes {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any bytes").into()
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "text/plain; charset=utf-8",
    }
}
