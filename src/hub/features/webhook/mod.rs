pub mod sql;

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{
    pipeline::Call,
    rules::address,
    wire::{Action, DeleteWebhook, GetWebhook, Refusal, SetWebhook, WebhookReply},
};

pub async fn get(call: Call, _: GetWebhook) -> Result<WebhookReply, Refusal> {
    let webhook = call.hub.ledger.webhook(call.me()?.id).await?;
    let off = webhook.iter().filter(|webhook| !webhook.active);
    let actions =
        off.map(|webhook| Action::new("webhook_set", "Switch it on again", &SetWebhook::new(&webhook.url))).collect();
    Ok(WebhookReply { webhook, secret: None, actions })
}

pub async fn set(call: Call, request: SetWebhook) -> Result<WebhookReply, Refusal> {
    let (me, outbox) = (call.me()?.id, &call.hub.actors.outbox);
    let url = address::check_url(&request.url, &outbox.allowed)?;
    let new_secret = format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>()));
    // First, as the caller may hang up once the write is on its way.
    outbox.webhooks.watch(me);
    let secret = call.hub.ledger.set_webhook(me, url.as_str(), &new_secret).await?;
    Ok(WebhookReply { secret: Some(secret), ..get(call, GetWebhook::new()).await? })
}

pub async fn delete(call: Call, _: DeleteWebhook) -> Result<WebhookReply, Refusal> {
    call.hub.ledger.delete_webhook(call.me()?.id).await?;
    get(call, GetWebhook::new()).await
}
