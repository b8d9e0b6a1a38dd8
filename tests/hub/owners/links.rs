//! The confirm link.

use futures_util::future::join_all;
use serde_json::json;

use super::{Device, accept, delete, on_link, owned};
use crate::support::{TestHub, assert_has, column, text, time, until_after};

#[tokio::test]
async fn a_link_works_once_however_many_race() {
    let hub = TestHub::start().await;
    let (humans, scout) = ([hub.human("olga").await, hub.human("pat").await], Device::start(&hub, "scout").await);
    let (replaced, link) = (scout.bind_request(&["rooms"]).await, scout.bind_request(&["social"]).await);
    accept(&humans[0], &replaced, &["rooms"], "1h").await.expect_problem(410, "link_spent");

    let tries = humans.iter().cycle().take(8).map(|human| accept(human, &link, &["social"], "1h"));
    let statuses = Vec::from_iter(join_all(tries).await.iter().map(|reply| reply.status));
    let count = |status| statuses.iter().filter(|&&it| it == status).count();
    assert!(count(200) == 1 && count(410) + count(403) == 7, "{statuses:?}");
    let won = statuses.iter().position(|&status| status == 200).unwrap();
    let (winner, loser) = (&humans[won % 2], &humans[(won + 1) % 2]);
    assert_eq!(scout.poll().await.data()["owner"], *winner.name);
    assert_eq!(column(&winner.get("/v1/owner/record").await.expect(200)["entries"], "deed"), json!(["granted"]));
    assert_has(&loser.get("/v1/owner/agents").await.expect(200), json!({"agents": []}));
    for step in ["show", "refuse", "accept"] {
        on_link(winner, step, &link).await.expect_problem(410, "link_spent");
    }
    assert!(!hub.log().contains(text(&link["confirm_url"]).split_once('#').unwrap().1));
}

#[tokio::test]
async fn a_link_expires_and_a_refusal_spends_it() {
    let hub = TestHub::start_with(&["--confirm-lifetime", "3s", "--sign-up"]).await;
    let (olga, scout) = (hub.human("olga").await, Device::start(&hub, "scout").await);
    let refused = scout.bind_request(&["social"]).await;
    assert_has(&refused, json!({"status": "pending", "account_needed": null}));
    on_link(&olga, "refuse", &refused).await.expect(200);
    accept(&olga, &refused, &["social"], "1h").await.expect_problem(410, "link_spent");

    let link = scout.bind_request(&["social"]).await;
    until_after(time(&link["expires_at"])).await;
    accept(&olga, &link, &["social"], "1h").await.expect_problem(410, "link_spent");
    assert_has(&scout.poll().await.data(), json!({"owner": null, "account_token": null}));
}

#[tokio::test]
async fn only_the_owner_signed_in_can_use_a_link_and_only_by_a_post() {
    let hub = TestHub::start().await;
    let (admin, olga, scout) = (hub.human("root").await, hub.human("olga").await, Device::start(&hub, "scout").await);
    let first = scout.bind_request(&["social"]).await;
    assert!(text(&first["account_needed"]).contains("admin"), "{first}");
    let account = scout.granted(&olga, &["social"]).await;
    let link = scout.bind_request(&["rooms"]).await;
    assert_has(&link, json!({"scopes": ["social", "rooms"], "account_needed": null}));

    let (page, code) = text(&link["confirm_url"]).split_once('#').unwrap();
    assert_eq!(page, format!("{}/confirm", hub.url));
    let query = format!("code={code}&scopes=rooms&lifetime=1h");
    olga.get(&format!("/confirm?{query}")).await;
    olga.get(&format!("/v1/confirmations/accept?{query}")).await.expect_problem(405, "wrong_method");
    olga.get(&format!("/api/agent-connect?operation=core.confirm&{query}")).await.error(405, "WRONG_METHOD");
    for (caller, status, code) in [
        (hub.nobody(), 401, "unauthenticated"),
        (scout.own.clone(), 403, "humans_only"),
        (account, 403, "humans_only"),
        (hub.agent("registered").await, 403, "humans_only"),
        (scout.receive_key().await, 403, "receive_only"),
        (olga.personal_token().await, 403, "humans_only"),
        (olga.with_header("sec-fetch-site", "cross-site"), 401, "unauthenticated"),
        ((*admin).clone(), 403, "not_yours"),
    ] {
        on_link(&caller, "show", &link).await.expect_problem(status, code);
        on_link(&caller, "refuse", &link).await.expect_problem(status, code);
        accept(&caller, &link, &["rooms"], "1h").await.expect_problem(status, code);
    }
    on_link(&olga, "accept", &link).await.expect_problem(400, "missing_field");
    accept(&olga, &link, &["rooms"], "soon").await.expect_problem(400, "bad_deadline");

    // None of that has decided or spent anything.
    let shown = on_link(&olga, "show", &link).await.expect(200);
    assert_has(&shown, json!({"kind": "grant", "agent": {"name": "scout"}, "grant": {"scopes": ["social"]}}));
    accept(&olga, &link, &["rooms"], "1h").await.expect(200);
    assert_eq!(owned(&olga, &scout).await["grant"]["scopes"], json!(["rooms"]));

    // A link that was meant for one owner must not fall to anyone when they let the agent go.
    let open = scout.bind_request(&["commerce"]).await;
    delete(&olga, "/v1/owner/agents/scout").await.expect(200);
    accept(&admin, &open, &["commerce"], "1h").await.expect_problem(410, "link_spent");
    scout.granted(&admin, &["commerce"]).await;
}
