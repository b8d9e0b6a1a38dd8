//! Lets a thread's pushes go out to a few sockets at a time.
//!
//! A thread runs its tasks in order, so thousands that woke together would hold up every request and commit behind
//! them. Waiting also lets a burst of events go out in one write.

use std::rc::Rc;

use tokio::{sync::Semaphore, task::yield_now};

const AT_ONCE: usize = 16;

thread_local! {
    static TURNS: Rc<Semaphore> = Rc::new(Semaphore::new(AT_ONCE));
}

pub async fn await_turn() {
    let turns = TURNS.with(Rc::clone);
    let _turn = turns.acquire().await;
    yield_now().await;
}
