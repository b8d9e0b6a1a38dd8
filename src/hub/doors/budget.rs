//! Memory that all connections share, so that their number times a large size is not the only bound.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use tokio::sync::Semaphore;

use crate::wire::{Code, Refusal};

/// Claims are rounded down to this, so an ordinary request needs none and cannot be crowded out.
pub const STEP_BYTES: usize = 32 * 1024;
const BUDGET_STEPS: usize = (128 << 20) / STEP_BYTES;

/// Requests that are arriving or unanswered.
pub static REQUESTS: Budget = Budget(Semaphore::const_new(BUDGET_STEPS));
/// Replies that wait for space in a socket's send buffer.
pub static REPLIES: Budget = Budget(Semaphore::const_new(BUDGET_STEPS));

pub struct Budget(Semaphore);

pub fn spent() -> Refusal {
    Code::Busy.because("The hub has too many large requests in hand. Nothing was done: retry shortly.")
}

/// A part of a budget, until it is dropped.
pub struct Claim {
    budget: &'static Budget,
    steps: usize,
}

impl Claim {
    pub fn on(budget: &'static Budget) -> Self {
        Self { budget, steps: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.steps == 0
    }

    /// Grows or shrinks to `bytes`. If the budget lacks that much, it stays as it is and says false.
    pub fn resize(&mut self, bytes: usize) -> bool {
        let steps = bytes / STEP_BYTES;
        if steps > self.steps {
            let Ok(more) = self.budget.0.try_acquire_many((steps - self.steps) as u32) else { return false };
            more.forget();
        } else if steps < self.steps {
            self.budget.0.add_permits(self.steps - steps);
        }
        self.steps = steps;
        true
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// One socket's claim, made of many parts that come and go.
pub struct Quota {
    claim: RefCell<Claim>,
    held_bytes: Cell<usize>,
    /// What it may hold whatever the budget has left.
    own_bytes: usize,
    max_bytes: usize,
}

pub struct Part(Rc<Quota>, usize);

impl Quota {
    pub fn new(budget: &'static Budget, own_bytes: usize, max_bytes: usize) -> Rc<Self> {
        Rc::new(Self { claim: Claim::on(budget).into(), held_bytes: Cell::new(0), own_bytes, max_bytes })
    }

    pub fn take(self: &Rc<Self>, bytes: usize) -> Option<Part> {
        self.hold(self.held_bytes.get() + bytes).then(|| Part(self.clone(), bytes))
    }

    pub fn is_empty(&self) -> bool {
        self.held_bytes.get() == 0
    }

    fn hold(&self, bytes: usize) -> bool {
        let fits = bytes <= self.max_bytes && self.claim.borrow_mut().resize(bytes.saturating_sub(self.own_bytes));
        if fits {
            self.held_bytes.set(bytes);
        }
        fits
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.0.hold(self.0.held_bytes.get() - self.1);
    }
}
