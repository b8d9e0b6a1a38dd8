//! Starts actors on demand and drops the idle ones.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use dashmap::DashMap;

/// Whoever uses an actor holds its handle meanwhile. A handle that only the registry holds can
/// therefore be dropped under the map's lock with no message lost, and its actor stops with it.
pub struct Registry<Handle> {
    running: DashMap<i64, Slot<Handle>>,
}

struct Slot<Handle> {
    handle: Arc<Handle>,
    used: AtomicBool,
}

impl<Handle> Default for Registry<Handle> {
    fn default() -> Self {
        Self { running: DashMap::new() }
    }
}

impl<Handle> Registry<Handle> {
    pub fn get_or_start(&self, id: i64, start: impl FnOnce() -> Handle) -> Arc<Handle> {
        let slot = self.running.get(&id).unwrap_or_else(|| {
            let fresh = || Slot { handle: Arc::new(start()), used: AtomicBool::new(true) };
            self.running.entry(id).or_insert_with(fresh).downgrade()
        });
        slot.used.store(true, Ordering::Relaxed);
        slot.handle.clone()
    }

    pub fn if_running(&self, id: i64, visit: impl FnOnce(&Handle)) {
        if let Some(slot) = self.running.get(&id) {
            visit(&slot.handle);
        }
    }

    pub fn each(&self, mut visit: impl FnMut(i64, &Handle)) {
        self.running.iter().for_each(|slot| visit(*slot.key(), &slot.handle));
    }

    /// Drops those that nobody holds, and lists the rest.
    pub fn drop_unheld(&self) -> Vec<i64> {
        self.running.retain(|_, slot| Arc::strong_count(&slot.handle) > 1);
        self.running.iter().map(|slot| *slot.key()).collect()
    }

    /// Drops those unused since the last call, visits the rest, and says how many that is.
    pub fn drop_idle(&self, visit: impl Fn(&Handle)) -> usize {
        self.running.retain(|_, slot| {
            visit(&slot.handle);
            slot.used.swap(false, Ordering::Relaxed) || Arc::strong_count(&slot.handle) > 1
        });
        self.running.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_unheld_and_unused_is_dropped() {
        let registry = Registry::default();
        let held = registry.get_or_start(1, || "held");
        registry.get_or_start(2, || "idle");
        assert_eq!(registry.drop_idle(|_| ()), 2);
        assert_eq!(registry.drop_idle(|_| ()), 1);
        assert_eq!(registry.get_or_start(1, || "new"), held);
        assert_eq!(*registry.get_or_start(2, || "new"), "new");
    }
}
