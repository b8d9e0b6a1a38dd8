//! Long computations, on a few threads that give way to those that serve requests.

use std::sync::LazyLock;

use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

/// More than one caller can take up. It also bounds the memory of such work.
const MIN_THREADS: usize = 4;

static THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Builder::new_current_thread()
        .max_blocking_threads(MIN_THREADS.max(cores / 2))
        .thread_name("aside")
        .on_thread_start(give_way_to_other_threads)
        .build()
        .expect("a runtime with no drivers needs nothing of the system")
});

pub fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    THREADS.spawn_blocking(work)
}

/// It then runs mostly in the gaps while commits wait for the disk, and still gets a share when there are none.
/// Only on Linux is a priority a thread's own, passed on to the threads that it starts.
pub fn give_way_to_other_threads() {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes and returns a plain integer.
    unsafe {
        nix::libc::nice(8);
    }
}
