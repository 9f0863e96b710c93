//! The part of a host that other threads reach without the host's own lock.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use selection_core::for_hosts::ActivationQueue;

use crate::threads::Inside;

#[derive(Debug)]
pub(crate) struct Inbox<Id> {
    /// Never held while a seam runs.
    pub(crate) queue: Mutex<ActivationQueue<Id>>,
    /// False if the host has no abilities.
    pub(crate) open: bool,
    ticking: AtomicBool,
    is_shared: AtomicBool,
}

impl<Id> Inbox<Id> {
    pub(crate) fn new(queue: ActivationQueue<Id>, open: bool) -> Self {
        Self {
            queue: Mutex::new(queue),
            open,
            ticking: AtomicBool::new(false),
            is_shared: AtomicBool::new(false),
        }
    }

    pub(crate) fn mark_shared(&self) {
        self.is_shared.store(true, Ordering::Relaxed);
    }

    /// Marks this thread as inside the host, if that is shared and the thread is not inside already. The thread that
    /// holds the lock may have handed the host to another, as `ThreadPool::install` does.
    pub(crate) fn enter(&self) -> Option<Inside> {
        self.is_shared
            .load(Ordering::Relaxed)
            .then(|| Inside::enter(std::ptr::from_ref(self).addr()))?
    }

    pub(crate) fn is_ticking(&self) -> bool {
        self.ticking.load(Ordering::Acquire)
    }

    /// Marks a tick until the guard drops, which it does even if a seam panics.
    pub(crate) fn mark_tick(&self) -> Ticking<'_> {
        self.ticking.store(true, Ordering::Release);
        Ticking(&self.ticking)
    }
}

pub(crate) struct Ticking<'a>(&'a AtomicBool);

impl Drop for Ticking<'_> {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Release);
    }
}
