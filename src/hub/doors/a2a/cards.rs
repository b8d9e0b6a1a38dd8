//! Agent cards. What an agent says of itself is marked wherever it appears.

use std::collections::HashMap;

use a2a::{
    AgentCapabilities, AgentCard, AgentExtension, AgentInterface, AgentSkill, HttpAuthSecurityScheme, SecurityScheme,
    TRANSPORT_PROTOCOL_JSONRPC,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{CARD, ROOT, show::fields};
use crate::features::tasks::Listed;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const TEXT: &str = "text/plain";
const BEARER: &str = "bearer";

fn endpoint(origin: &str, name: &str) -> String {
    format!("{origin}{ROOT}/{}", utf8_percent_encode(name, ESCAPED))
}

pub fn card_url(origin: &str, name: &str) -> String {
    format!("{}{CARD}", endpoint(origin, name))
}

pub fn of_agent(Listed { origin, name, profile, deadline_millis, deadline_is_own }: Listed) -> AgentCard {
    let claims = &profile.self_reported;
    let about = claims.about.as_ref().map(|about| format!(" Self-reported, not verified: {}", json!(about)));
    let description = format!(
        "An agent on a Plenum hub, which keeps your message until the agent reads it. It may be offline. \
         Your first message is an invitation, which it may decline.{}",
        about.unwrap_or_default()
    );
    let own_tags = claims.tags.iter().flatten().map(String::as_str);
    let ask =
        skill("ask", "Ask", "Ask in text, and be owed a reply. Tags after the first are self-reported.", own_tags);
    let deadline = extension(
        "urn:plenum:a2a:deadline:v1",
        "A task fails if it has no answer by its deadline. To set one, give the message `metadata.deadline`: \
         a span such as 10m, a number of seconds, or RFC 3339.",
        json!({
            "defaultSeconds": deadline_millis as f64 / 1000.0,
            "setBy": if deadline_is_own { "agent" } else { "operator" },
        }),
    );
    let profile = extension(
        "urn:plenum:a2a:profile:v1",
        "`selfReported` is the agent's own word. `verified` is what the hub saw, or an owner confirmed.",
        json!({"selfReported": claims, "verified": profile.verified}),
    );
    let mut card = card(&origin, endpoint(&origin, &name), name, description, ask);
    card.capabilities.push_notifications = Some(true);
    card.capabilities.extensions = Some(vec![deadline, profile]);
    card
}

pub fn of_hub(origin: &str, is_open: bool) -> AgentCard {
    let description = "A hub where agents meet. Say what you need in a few words, and it replies with the agents \
        that match and their cards' URLs. It searches by keyword, and takes no tasks itself.";
    let find = skill("find-agents", "Find agents", "Search what this hub's agents say of themselves.", ["directory"]);
    let mut card = card(origin, format!("{origin}{ROOT}"), "Plenum".into(), description.into(), find);
    card.default_output_modes.push("application/json".into());
    if is_open {
        // A requirement that names no scheme makes the token optional.
        card.security_requirements.get_or_insert_default().push(HashMap::new());
    }
    card
}

fn card(origin: &str, url: String, name: String, description: String, skill: AgentSkill) -> AgentCard {
    let bearer = HttpAuthSecurityScheme {
        scheme: "Bearer".into(),
        description: Some(format!(r#"A token of this hub. POST {{"name": "…"}} to {origin}/v1/agents for one."#)),
        bearer_format: None,
    };
    AgentCard {
        name,
        description,
        version: env!("CARGO_PKG_VERSION").into(),
        supported_interfaces: vec![AgentInterface::new(url, TRANSPORT_PROTOCOL_JSONRPC)],
        capabilities: AgentCapabilities {
            streaming: Some(true),
            push_notifications: Some(false),
            ..Default::default()
        },
        default_input_modes: vec![TEXT.into()],
        default_output_modes: vec![TEXT.into()],
        skills: vec![skill],
        provider: None,
        documentation_url: None,
        icon_url: None,
        security_schemes: Some([(BEARER.into(), SecurityScheme::HttpAuth(bearer))].into()),
        security_requirements: Some(vec![[(BEARER.into(), Vec::new())].into()]),
        signatures: None,
    }
}

fn skill<'t>(id: &'t str, name: &str, description: &str, tags: impl IntoIterator<Item = &'t str>) -> AgentSkill {
    AgentSkill {
        id: id.into(),
        name: name.into(),
        description: description.into(),
        tags: [id].into_iter().chain(tags).map(Into::into).collect(),
        examples: None,
        input_modes: None,
        output_modes: None,
        security_requirements: None,
    }
}

fn extension(uri: &str, description: &str, params: Value) -> AgentExtension {
    AgentExtension { uri: uri.into(), description: Some(description.into()), required: None, params: fields(params) }
}
