//! The thread-safe router cache, in which concurrent misses share one computation.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, watch};
use wayline::Router;

use super::Derivation;
use super::store::Store;
use crate::error::Result;

/// The minimum size that an entry counts as, which bounds the entry count and so eviction time.
const MIN_ENTRY_BYTES: usize = 128 << 10;
/// An upper bound on the bytes of a [`Derivation`] for each byte of its key.
const BYTES_PER_KEY_BYTE: usize = 6;

/// A router for the requests that waited for it.
#[derive(Clone)]
pub struct RouterLease {
    pub router: Router,
    /// Held if the cache rejected the router, to bound the number of routers outside its budget.
    _permit: Option<Arc<OwnedSemaphorePermit>>,
}

type Outcome = Option<Result<RouterLease>>;

pub enum Lookup {
    Hit(Router),
    /// Another request has started the computation.
    Pending(watch::Receiver<Outcome>),
    /// The caller must start the computation, and send its result.
    Miss(watch::Sender<Outcome>, watch::Receiver<Outcome>),
}

/// The derived routers of one catalog.
pub struct RouterCache(Mutex<State>);

struct State {
    store: Store<(Arc<Derivation>, Router)>,
    pending: HashMap<Arc<str>, watch::Sender<Outcome>>,
}

impl RouterCache {
    pub fn new(max_bytes: usize) -> Self {
        Self(Mutex::new(State { store: Store::new(max_bytes), pending: HashMap::new() }))
    }

    /// Counts a request for `derivation`, and returns its state.
    pub fn look_up(&self, derivation: &Derivation) -> Lookup {
        let (mut state, key) = (self.lock(), &derivation.key);
        state.store.record_requests(key, 1);
        if let Some((_, router)) = state.store.get(key) {
            return Lookup::Hit(router.clone());
        }
        if let Some(sender) = state.pending.get(key) {
            return Lookup::Pending(sender.subscribe());
        }
        let (sender, receiver) = watch::channel(None);
        state.pending.insert(key.clone(), sender.clone());
        Lookup::Miss(sender, receiver)
    }

    /// Returns the cached router, or else derives it on this thread. Concurrent misses are not shared.
    pub fn get_or_derive(
        &self,
        derivation: &Arc<Derivation>,
        derive: impl FnOnce() -> Result<Router>,
    ) -> Result<Router> {
        let mut state = self.lock();
        state.store.record_requests(&derivation.key, 1);
        if let Some((_, router)) = state.store.get(&derivation.key) {
            return Ok(router.clone());
        }
        drop(state);
        derive().inspect(|router| _ = self.insert(derivation, router))
    }

    /// Ends the computation that a [`Lookup::Miss`] started, whatever its result.
    pub fn remove_pending(&self, derivation: &Derivation) {
        self.lock().pending.remove(&derivation.key);
    }

    /// Offers `router` to the cache. The lease keeps `permit` unless the router is admitted.
    pub fn insert_and_lease(
        &self,
        derivation: &Arc<Derivation>,
        router: Router,
        permit: OwnedSemaphorePermit,
    ) -> RouterLease {
        let is_admitted = self.insert(derivation, &router);
        RouterLease { router, _permit: (!is_admitted).then(|| Arc::new(permit)) }
    }

    /// Measures an entry again, because a router allocates more memory in its first matrix, and for each time.
    pub fn update_size(&self, derivation: &Derivation) {
        let entry = self.lock().store.get(&derivation.key).cloned();
        if let Some((derivation, router)) = entry {
            self.insert(&derivation, &router);
        }
    }

    /// Inserts the result of `derive` for up to `count` repeatedly requested entries of `previous`.
    pub fn warm_from(
        &self,
        previous: &Self,
        count: usize,
        derive: impl Fn(&Derivation) -> Option<Router>,
    ) {
        let entries: Vec<_> = (previous.lock().store.list_by_frequency().into_iter())
            .take_while(|&(_, frequency)| frequency > 1)
            .take(count)
            .map(|((derivation, _), frequency)| (derivation.clone(), frequency))
            .collect();
        for (derivation, frequency) in entries {
            if let Some(router) = derive(&derivation) {
                // Halved, so that an entry that is no longer requested expires.
                self.lock().store.record_requests(&derivation.key, frequency / 2);
                self.insert(&derivation, &router);
            }
        }
    }

    /// Returns the entry count and the total size in bytes.
    pub fn get_usage(&self) -> (usize, usize) {
        self.lock().store.get_usage()
    }

    /// Returns whether `router` was admitted.
    fn insert(&self, derivation: &Arc<Derivation>, router: &Router) -> bool {
        let key = &derivation.key;
        let bytes = (router.memory_bytes() + BYTES_PER_KEY_BYTE * key.len()).max(MIN_ENTRY_BYTES);
        let mut state = self.lock();
        let _removed = state.store.insert(key.clone(), (derivation.clone(), router.clone()), bytes);
        let is_admitted = state.store.get(key).is_some();
        // Unlock before the removed routers are freed.
        drop(state);
        is_admitted
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
