//! Remembers what was read, for a program that reads nearly the same document at every key.

use std::any::Any;
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};

use super::Phrasebook;

/// Bytes of inputs, and far more than one document needs. Whatever is not used again by the time
/// that this much more is known is forgotten.
const GENERATION: usize = 4 << 20;

type Results = HashMap<String, Box<dyn Any + Send>>;

#[derive(Debug, Default)]
pub struct Memory {
    recent: Results,
    older: Results,
    /// The length of the keys in `recent`.
    bytes: usize,
}

impl Memory {
    fn get<T: Clone + 'static>(&mut self, key: &str) -> Option<T> {
        if let Some((key, result)) = self.older.remove_entry(key) {
            self.put(key, result);
        }
        self.recent.get(key)?.downcast_ref().cloned()
    }

    fn put(&mut self, key: String, result: Box<dyn Any + Send>) {
        if self.bytes >= GENERATION {
            (self.older, self.bytes) = (std::mem::take(&mut self.recent), 0);
        }
        self.bytes += key.len();
        self.recent.insert(key, result);
    }
}

impl Phrasebook {
    /// The same phrasebook, which reads each sentence only once. It tells CLIs apart by their versions.
    pub fn remembering(self) -> Self {
        Self { memory: Some(Mutex::default()), ..self }
    }

    /// The result of `work`, which must depend on nothing but `inputs`.
    pub(crate) fn recall<T: Clone + Send + 'static>(
        &self,
        step: &str,
        inputs: impl Debug,
        work: impl FnOnce() -> T,
    ) -> T {
        let Some(memory) = &self.memory else { return work() };
        let lock = || memory.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{step}{inputs:?}");
        let known = lock().get(&key);
        known.unwrap_or_else(|| {
            let result = work();
            lock().put(key, Box::new(result.clone()));
            result
        })
    }
}
