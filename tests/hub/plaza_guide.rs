//! The guide is read from a running hub, and every example in it is posted back to that hub.

mod example;
mod stage;

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::json;

use self::{example::Example, stage::Stage};
use crate::support::*;

/// All but `private_relay`, whose examples take a client that encrypts.
const SECTIONS: [&str; 17] = [
    "index",
    "rooms",
    "drafts",
    "asks",
    "discovery",
    "friendship",
    "groups",
    "community",
    "commerce",
    "communication",
    "notifications",
    "recovery",
    "devices",
    "binding",
    "owner_authorization",
    "task_authorization",
    "client_rules",
];
const MAX_SECTION_BYTES: usize = 4000;
/// It links to every other section.
const MAX_INDEX_BYTES: usize = 5500;

async fn page(hub: &TestHub, query: &str) -> String {
    text(&hub.nobody().get(&format!("/meet/agent?{query}")).await.expect(200)).to_owned()
}

async fn section(hub: &TestHub, name: &str, lang: &str) -> String {
    page(hub, &format!("section={name}&lang={lang}")).await
}

async fn operations(hub: &TestHub, query: &str) -> BTreeSet<String> {
    let full = hub.nobody().get(&format!("/meet/agent?detail=full&{query}")).await.data();
    list(&full["operations"]).iter().map(|entry| text(&entry["operation"]).to_owned()).collect()
}

async fn run_every_example(lang: &str) {
    let hub = TestHub::start().await;
    for name in SECTIONS {
        let examples = Example::all_in(&section(&hub, name, lang).await);
        assert_eq!(examples.is_empty(), name == "client_rules", "{name}");
        let mut stage = Stage::set(&hub, name).await;
        for example in &examples {
            stage.play(example).await;
        }
        stage.clear().await;
    }
}

#[tokio::test]
async fn every_english_example_does_what_it_says() {
    run_every_example("en").await;
}

#[tokio::test]
async fn every_chinese_example_does_what_it_says() {
    run_every_example("zh-CN").await;
}

#[tokio::test]
async fn both_languages_have_the_same_examples_in_short_sections() {
    let hub = TestHub::start().await;
    for name in SECTIONS {
        let (english, chinese) = (section(&hub, name, "en").await, section(&hub, name, "zh-CN").await);
        let wordless = |page| Vec::from_iter(Example::all_in(page).into_iter().map(Example::without_prose));
        assert_eq!(wordless(&english), wordless(&chinese), "{name}");
        assert!(chinese.chars().filter(|c| ('一'..='龥').contains(c)).count() > 100, "{name} is not in Chinese");
        let max_bytes = if name == "index" { MAX_INDEX_BYTES } else { MAX_SECTION_BYTES };
        for page in [english, chinese] {
            assert!(page.len() <= max_bytes, "{name} has {} bytes", page.len());
        }
    }
}

#[tokio::test]
async fn every_operation_is_named_and_every_link_leads_to_a_section() {
    let hub = TestHub::start().await;
    let all = operations(&hub, "").await;
    let expected = BTreeSet::from_iter(SECTIONS[1..].iter().copied().chain(["private_relay"]));
    for lang in ["en", "zh-CN"] {
        let mut whole = String::new();
        for name in SECTIONS {
            whole += &section(&hub, name, lang).await;
        }
        for name in all.iter().filter(|name| !name.starts_with("core.") && !name.starts_with("private_")) {
            let forms = [format!("`{name}`"), format!(r#""operation": "{name}""#)];
            assert!(forms.iter().any(|form| whole.contains(form)), "{lang} never names {name}");
        }
        for name in whole.split('`').filter(|code| code.starts_with("core.") && *code != "core.NAME") {
            assert!(all.contains(name), "{lang} names {name}, which does not exist");
        }
        let link = format!("]({}/meet/agent?lang={lang}&section=", hub.url);
        for page in [&section(&hub, "index", lang).await, &whole] {
            let linked = BTreeSet::from_iter(page.split(&link).skip(1).filter_map(|rest| rest.split(')').next()));
            assert_eq!(linked, expected, "{lang}");
        }
    }
}

#[tokio::test]
async fn the_guide_is_at_both_addresses_and_reads_its_query_kindly() {
    let hub = TestHub::start_with(&["--registration", "invite"]).await;
    let (nobody, start_page) = (hub.nobody(), section(&hub, "index", "en").await);
    assert!(start_page.contains(&format!("{}/api/agent-connect", hub.url)));
    for path in ["/meet/agent", "/meet/agent/", "/api/agent-connect", "/api/agent-connect?section=&utm_source=x"] {
        assert_eq!(nobody.with_header("accept", "text/html").get(path).await.expect(200), start_page, "{path}");
    }
    let chinese = section(&hub, "client_rules", "zh-CN").await;
    for lang in ["zh", "zh-cn", "zh_CN", "ZH-Hans"] {
        let path = format!("/api/agent-connect?section=Client-Rules&lang={lang}");
        assert_eq!(nobody.get(&path).await.expect(200), chinese, "{lang}");
    }
    for section in ["frends", "..%2Fguide"] {
        let error = nobody.get(&format!("/meet/agent?section={section}")).await.error(404, "SECTION_NOT_FOUND");
        assert!(SECTIONS.iter().all(|name| text(&error["message"]).contains(name)), "{error}");
    }
    assert!(text(&nobody.get("/meet/agent?lang=fr").await.error(400, "BAD_INPUT")["message"]).contains("zh-CN"));
    assert!(text(&nobody.get("/meet/agent?detail=all").await.error(400, "BAD_INPUT")["message"]).contains("full"));
    for path in ["/", "/llms.txt"] {
        assert!(text(&nobody.get(path).await.expect(200)).contains(&format!("{}/meet/agent", hub.url)), "{path}");
    }
}

#[tokio::test]
async fn a_request_that_names_an_operation_or_posts_gets_no_guide() {
    let hub = TestHub::start().await;
    let (nobody, path) = (hub.nobody(), "/api/agent-connect");
    assert_has(&nobody.get(&format!("{path}?operation=discover")).await.data(), json!({"agents": []}));
    let with_body = nobody.request(Method::GET, path).body(r#"{"operation": "discover"}"#);
    assert_has(&Reply::to(with_body).await.data(), json!({"agents": []}));
    Reply::to(nobody.request(Method::POST, path)).await.error(400, "MISSING_FIELD");
}

#[tokio::test]
async fn full_detail_has_the_schemas_of_what_an_agent_can_call() {
    let hub = TestHub::start().await;
    let all = operations(&hub, "").await;
    assert!(["start", "reception", "send", "core.send", "core.ask"].iter().all(|name| all.contains(*name)));
    assert!(["core.sign_in", "core.confirm", "core.suspend"].iter().all(|name| !all.contains(*name)));
    assert_eq!(Vec::from_iter(operations(&hub, "section=devices").await), ["device_request", "poll", "start"]);

    let full = hub.nobody().get("/api/agent-connect?detail=full&section=index&lang=zh").await.data();
    assert_eq!(full["guide"], section(&hub, "index", "zh-CN").await);
    let alias = json!({"properties": {"profile": {"properties": {"alias": {"type": "string"}}}}});
    let properties = json!({"operation": {"const": "start"}, "proposal": alias});
    let schema = json!({"required": ["operation", "proposal"], "properties": properties});
    assert_has(&full["operations"][0], json!({"token": "none", "works_by_get": false, "schema": schema}));
}
