use super::Machine;
use crate::support::TestHub;

#[tokio::test]
async fn a_webhook_is_set_shown_and_removed() {
    let hub = TestHub::start_with(&["--webhook-allow", "127.0.0.1"]).await;
    let [ann] = Machine::team(&hub, ["ann"]).await;
    let shown = format!("Webhook on: {}/hook\n", hub.url);
    let set = ann.run(&format!("webhook_set {}/hook", hub.url)).await.expect(0).out;
    assert!(set.starts_with(&format!("{shown}Signing secret: whsec_")), "{set}");
    assert_eq!(ann.run("webhook").await.expect(0).out, shown);
    assert_eq!(ann.run("webhook_delete").await.expect(0).out, "No webhook.\n");
}
