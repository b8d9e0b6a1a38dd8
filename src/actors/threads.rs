//! Where actors run: on the threads that serve requests. A hop to another thread costs more than deciding a send.

use std::sync::{
    RwLock,
    atomic::{AtomicUsize, Ordering},
};

use actix::{Arbiter, ArbiterHandle};

#[derive(Default)]
pub struct Threads {
    serving: RwLock<Vec<ArbiterHandle>>,
    started: AtomicUsize,
}

impl Threads {
    /// Adds the calling thread. Says whether it is the first.
    pub fn add_current(&self) -> bool {
        let mut serving = self.serving.write().expect("nothing panics under this lock");
        serving.push(Arbiter::current());
        serving.len() == 1
    }

    /// Each in turn.
    pub fn next(&self) -> ArbiterHandle {
        let serving = self.serving.read().expect("nothing panics under this lock");
        serving[self.started.fetch_add(1, Ordering::Relaxed) % serving.len()].clone()
    }
}
