//! Reading the revisions of rooms or of inboxes, to confirm their caches. As with commits, a query serves all who asked
//! during the last.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::{Notify, oneshot};

use crate::{ledger::Revision, wire::Refusal};

/// A room, or an inbox's owner.
type Subject = i64;
type Question = (Subject, oneshot::Sender<Revision>);

#[derive(Default)]
pub struct Revisions {
    /// A room's actor or a call asks one at a time, which is the bound.
    questions: Mutex<Vec<Question>>,
    asked: Notify,
}

impl Revisions {
    /// The revision at some moment after this call. None if the database is out of reach.
    pub fn read(&self, subject: Subject) -> impl Future<Output = Option<Revision>> + use<> {
        let (reply, answer) = oneshot::channel();
        self.questions().push((subject, reply));
        self.asked.notify_one();
        async { answer.await.ok() }
    }

    pub async fn answer_forever<Found>(&self, query: impl Fn(Vec<Subject>) -> Found)
    where
        Found: Future<Output = Result<HashMap<Subject, Revision>, Refusal>>,
    {
        loop {
            self.asked.notified().await;
            let questions = std::mem::take(&mut *self.questions());
            let subjects = Vec::from_iter(questions.iter().map(|question| question.0));
            if subjects.is_empty() {
                continue;
            }
            let (began, mut found) = (Instant::now(), query(subjects.clone()).await);
            // A connection that has been cut only shows it when it is used.
            if found.is_err() && began.elapsed() < Duration::from_secs(1) {
                found = query(subjects).await;
            }
            let revisions = found.unwrap_or_default();
            for (subject, reply) in questions {
                if let Some(&revision) = revisions.get(&subject) {
                    let _ = reply.send(revision);
                }
            }
        }
    }

    fn questions(&self) -> MutexGuard<'_, Vec<Question>> {
        self.questions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
