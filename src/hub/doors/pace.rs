//! Lets a thread's pushes go out to a few sockets at a time.
//!
//! A thread runs its tasks in order, so thousands that woke together would hold up every request and commit behind
//! them. Waiting also lets a burst of events go out in one write.

use std::rc::Rc;

use tokio::{sync::Semaphore, task::yield_now};

const AT_ONCE: usize = 16;

thread_local! {
    static PERMITS: Rc<Semaphore> = Rc::new(Semaphore::new(AT_ONCE));
}

pub async fn await_permit() {
    let permits = PERMITS.with(Rc::clone);
    let _permit = permits.acquire().await;
    yield_now().await;
}
