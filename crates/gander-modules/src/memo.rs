//! A table in which each value is computed once, by the first thread that asks.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// Computes each value once, in the first thread that asks for its key.
pub struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Threads that want the same key wait, so `compute` must not take on other rayon jobs.
    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
    {
        let mut table = lock(&self.0);
        let cell = match table.get(key) {
            Some(cell) => match cell.get() {
                Some(value) => return value.clone(),
                None => cell.clone(),
            },
            None => table.entry(key.to_owned()).or_default().clone(),
        };
        drop(table);
        cell.get_or_init(compute).clone()
    }

    /// The values that are computed by now.
    pub fn values(&self) -> Vec<V> {
        lock(&self.0).values().filter_map(|cell| cell.get().cloned()).collect()
    }

    pub fn forget(&self, mut is_stale: impl FnMut(&K) -> bool) {
        lock(&self.0).retain(|key, _| !is_stale(key));
    }
}

/// No update under these locks can stop halfway, so a panic elsewhere leaves the data sound.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
