//! Reading rooms' revisions, to confirm their caches. As with commits, a query serves all who asked during the last.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{Notify, oneshot};

use crate::{
    ledger::{Node, Revision},
    rules::RoomId,
};

type Question = (RoomId, oneshot::Sender<Revision>);

#[derive(Default)]
pub struct Revisions {
    /// A room's actor asks one at a time, which is the bound.
    questions: Mutex<Vec<Question>>,
    asked: Notify,
}

impl Revisions {
    /// The revision at some moment after this call. None if the database is out of reach.
    pub fn read(&self, room: RoomId) -> impl Future<Output = Option<Revision>> + use<> {
        let (reply, answer) = oneshot::channel();
        self.questions().push((room, reply));
        self.asked.notify_one();
        async { answer.await.ok() }
    }

    pub async fn answer_forever(&self, node: &Node) {
        loop {
            self.asked.notified().await;
            let questions = std::mem::take(&mut *self.questions());
            let rooms = Vec::from_iter(questions.iter().map(|question| question.0));
            if rooms.is_empty() {
                continue;
            }
            let (began, mut found) = (Instant::now(), node.revisions(&rooms).await);
            // A connection that has been cut only shows it when it is used.
            if found.is_err() && began.elapsed() < Duration::from_secs(1) {
                found = node.revisions(&rooms).await;
            }
            let revisions = found.unwrap_or_default();
            for (room, reply) in questions {
                if let Some(&revision) = revisions.get(&room) {
                    let _ = reply.send(revision);
                }
            }
        }
    }

    fn questions(&self) -> MutexGuard<'_, Vec<Question>> {
        self.questions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
