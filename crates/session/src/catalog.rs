//! What is active at this moment, shared with the executor that offers it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gatewright_packages::Registry;

/// Clones share one state, which only the session changes.
#[derive(Clone, Default)]
pub struct Catalog(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    registry: Arc<Registry>,
    agent: Option<String>,
}

impl Catalog {
    pub fn registry(&self) -> Arc<Registry> {
        Arc::clone(&self.state().registry)
    }

    /// The name of the chosen agent.
    pub fn agent(&self) -> Option<String> {
        self.state().agent.clone()
    }

    pub(crate) fn set_registry(&self, registry: Registry) {
        self.state().registry = Arc::new(registry);
    }

    pub(crate) fn set_agent(&self, agent: Option<String>) {
        self.state().agent = agent;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
