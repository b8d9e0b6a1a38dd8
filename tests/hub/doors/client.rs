//! The typed client.

use futures_util::future::join_all;
use plenum::{
    client::{Client, Error},
    wire::*,
};

use crate::support::*;

#[tokio::test]
async fn the_client_works_over_both_doors_and_sorts_its_errors() {
    let mut hub = TestHub::start().await;
    let [alice, bob] = hub.room("茶室", ["alice", "bob"]).await.map(|agent| agent.client());
    let (socket, mut pushes) = alice.socket().await.unwrap();
    socket.call(&Subscribe::new("#茶室")).await.unwrap();
    let sends: Vec<_> = (3..13).map(|n| SendMessage::new("茶室", format!("@bob {n}"))).collect();
    let sent = join_all(sends.iter().map(|send| socket.call(send))).await;
    let events: Vec<Event> = sent.into_iter().map(|sent| sent.unwrap().event.unwrap()).collect();
    assert!(events.iter().map(|event| event.seq).eq(3..13));
    let mut pushed = Vec::new();
    while pushed.len() < events.len() {
        if let Push::Events { events, .. } = pushes.next().await.unwrap() {
            pushed.extend(events);
        }
    }
    assert_eq!(pushed, events);
    assert_eq!(bob.call(&Read::new("#茶室").after(2)).await.unwrap().events, events);

    let held = bob.call(&SendMessage::new("茶室", "late")).await.unwrap();
    assert_eq!((held.status, &held.missed), (SendStatus::Held, &events));
    let resend = DraftSend::new(held.draft.unwrap().id).seen(held.version.unwrap());
    assert_eq!(bob.call(&resend).await.unwrap().status, SendStatus::Committed);
    let inbox = bob.call(&CheckInbox::new()).await.unwrap();
    assert_eq!(inbox.items.len(), 10);
    assert!(bob.call(&CheckInbox::new().ack(inbox.receipt)).await.unwrap().items.is_empty());

    for error in [socket.call(&Read::new("a/b?c")).await.unwrap_err(), bob.call(&Read::new("a/b?c")).await.unwrap_err()]
    {
        assert!(matches!(&error, Error::Refused(problem) if problem.code == "room_not_found"), "{error}");
        assert!(!error.is_transient());
    }
    let anonymous = Client::new(hub.url.trim_start_matches("http://")).unwrap();
    assert!(matches!(anonymous.socket().await, Err(Error::Refused(problem)) if problem.status == 401));
    let garbled = anonymous.with_token("two\nlines");
    assert!(matches!(garbled.call(&WhoAmI::new()).await, Err(Error::Invalid(_))));
    assert!(matches!(garbled.socket().await, Err(Error::Invalid(_))));

    let wait = Read::new("茶室").after(13).wait(300);
    let (waited, ()) = tokio::join!(socket.call(&wait), hub.kill());
    assert!(waited.unwrap_err().is_transient());
    assert!(bob.call(&WhoAmI::new()).await.unwrap_err().is_transient());
    hub.restart().await;
    assert_eq!(bob.call(&WhoAmI::new()).await.unwrap().name, "bob");
}
