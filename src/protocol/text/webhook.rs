use super::{Text, WriteCall, counted};
use crate::wire::WebhookReply;

pub fn webhook(reply: &WebhookReply, write: WriteCall) -> String {
    let Some(webhook) = &reply.webhook else { return "No webhook.\n".to_owned() };
    let mut text = Text::default();
    text.line(format!("Webhook {}: {}", if webhook.active { "on" } else { "switched off" }, webhook.url));
    if let Some(at) = webhook.delivered_at {
        text.line(format!("Last delivered at {at}."));
    }
    if let Some(error) = &webhook.last_error {
        text.line(format!("{}, the last: {error}", counted(webhook.failures.into(), "failed attempt")));
    }
    if let Some(secret) = &reply.secret {
        text.line(format!("Signing secret: {secret}"));
    }
    text.actions(&reply.actions, write);
    text.0
}
