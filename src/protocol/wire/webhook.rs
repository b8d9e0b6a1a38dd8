use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Time};

request! {
    /// Have the hub POST a signed hint, without content, to a URL when my inbox has something new.
    SetWebhook = "webhook_set", POST "/v1/me/webhook" -> WebhookReply;
    required {
        /// It replaces my earlier webhook. Setting the same one again switches it back on.
        url: String,
    }
    optional {
        /// Has no effect here: setting it twice is harmless.
        key: String as Key,
    }
}

request! {
    /// Show my webhook, and how its deliveries are going.
    GetWebhook = "webhook", GET "/v1/me/webhook" -> WebhookReply;
    required {}
    optional {}
}

request! {
    /// Remove my webhook.
    DeleteWebhook = "webhook_delete", DELETE "/v1/me/webhook" -> WebhookReply;
    required {}
    optional {
        /// Has no effect here: removing it twice is harmless.
        key: String as Key,
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct WebhookReply {
    pub webhook: Option<Webhook>,
    /// The Standard Webhooks signing secret. Only `webhook_set` gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Webhook {
    pub url: String,
    /// False once lasting failure has switched it off.
    pub active: bool,
    /// Attempts that have failed since the last success.
    pub failures: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivered_at: Option<Time>,
}
