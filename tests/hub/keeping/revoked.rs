//! A restore over a hub's data ends again what that hub had ended.

use super::*;

async fn bound(hub: &TestHub, owner: &Human, alias: &str) -> Agent {
    let (agent, started) = hub.start_as(json!({"profile": {"alias": alias}})).await;
    let link = agent.connect(json!({"operation": "bind_request", "scopes": ["rooms"]})).await.data();
    let grant = json!({"code": link["confirm_url"], "scopes": ["rooms"], "lifetime": "1h"});
    owner.post("/v1/confirmations/accept", grant).await.expect(200);
    let polled = agent.connect(json!({"operation": "poll", "device_secret": started["device_secret"]})).await.data();
    Agent::new(&hub.url, alias, polled["account_token"].as_str())
}

#[tokio::test]
async fn no_credential_comes_back_and_the_new_ones_go_on() {
    let mut hub = TestHub::start().await;
    let (olga, dana) = (hub.human("olga").await, hub.human("dana").await);
    let (laptop, untouched, revoked) = (dana.personal_token().await, hub.agent("kept").await, hub.agent("gone").await);
    let first = hub.nobody().post("/v1/agents", json!({"name": "scout"})).await.expect(201);
    let [ungranted, released, suspended] =
        [bound(&hub, &olga, "one").await, bound(&hub, &olga, "two").await, bound(&hub, &olga, "three").await];
    let (code, link) = (hub.admin(&["invite"]).await, olga.invitation_link().await);
    let backup = hub.back_up().await;

    let rotation = json!({"device_secret": first["device_secret"]});
    let second = hub.nobody().post("/v1/me/rotate", rotation.clone()).await.expect(200);
    let (secret, password) = (hub.admin(&["revoke", "gone"]).await, hub.admin(&["revoke", "dana"]).await);
    for path in ["/v1/owner/agents/one/grant", "/v1/owner/agents/two"] {
        Reply::to(olga.request(reqwest::Method::DELETE, path)).await.expect(200);
    }
    olga.post("/v1/owner/agents/three/suspension", json!({"suspended": true})).await.expect(200);
    hub.admin(&["revoke-invite", &code]).await;
    hub.admin(&["revoke-invite", &link]).await;

    for _ in 0..2 {
        hub.restore(&backup, &[]).await;
        let [old, new] = [&first, &second].map(|identity| Agent::new(&hub.url, "scout", identity["token"].as_str()));
        for ended in afresh(&hub, [&old, &revoked, &laptop, &ungranted, &released, &suspended]) {
            let refused = ended.get("/v1/me").await;
            assert!([401, 403].contains(&refused.status), "{}: {refused:?}", ended.name);
        }
        for going_on in afresh(&hub, [&new, &untouched]) {
            going_on.get("/v1/me").await.expect(200);
        }
        hub.nobody().post("/v1/me/rotate", rotation.clone()).await.expect(401);
        hub.nobody().post("/v1/agents", json!({"name": "gone", "device_secret": secret})).await.expect(201);
        hub.nobody().sign_in("dana", &password).await.expect(200);
        let olga = Human::from(&hub, hub.nobody().sign_in("olga", PASSWORD).await);
        assert_eq!(list(&olga.get("/v1/owner/agents").await.expect(200)["agents"]).len(), 2);
        assert_eq!(hub.admin(&["invites"]).await, "No invitation is open.");
    }
}
