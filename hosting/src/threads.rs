//! Which shared hosts a thread is inside, and how work is spread over threads without breaking that.

use std::cell::RefCell;

thread_local! {
    /// The addresses of the shared hosts that this thread is inside. Their locks cannot tell: a nested read would
    /// succeed, and a nested write would deadlock.
    static ENTERED: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Marks this thread as inside a shared host, until it is dropped.
pub(crate) struct Inside(());

impl Inside {
    /// `None` if the thread is inside that host already.
    pub(crate) fn enter(host: usize) -> Option<Self> {
        ENTERED.with_borrow_mut(|entered| {
            (!entered.contains(&host)).then(|| {
                entered.push(host);
                Self(())
            })
        })
    }
}

impl Drop for Inside {
    fn drop(&mut self) {
        ENTERED.with_borrow_mut(Vec::pop);
    }
}

/// Runs the batches on as many threads as the current rayon pool has.
///
/// A rayon worker that waits takes up other jobs of its pool. Under a shared host's lock, one of those could ask for
/// the same lock and never get it. So there the batches run on threads of their own.
#[cfg(feature = "rayon")]
pub(crate) fn for_each_batch<T: Send>(batches: &mut [T], work: impl Fn(&mut T) + Sync) {
    use std::thread;

    use rayon::prelude::*;

    let entered = ENTERED.with_borrow(Vec::clone);
    if entered.is_empty() {
        return batches.par_iter_mut().for_each(&work);
    }
    let threads = rayon::current_num_threads().min(batches.len());
    let queue = parking_lot::Mutex::new(batches.iter_mut());
    let drain = || std::iter::from_fn(|| queue.lock().next()).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot be had, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, || {
                // It works for the caller, so a seam that it runs is inside the same hosts.
                ENTERED.set(entered.clone());
                drain();
            });
        }
        drain();
    });
}
