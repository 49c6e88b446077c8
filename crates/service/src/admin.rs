//! Changes what a running service has loaded.

use spelld_proto::ReloadResponse;

use crate::Service;
use crate::list::{describe, describe_refused};

impl Service {
    /// Answers `Reload`. It blocks for as long as the slowest trial.
    pub fn reload(&self) -> ReloadResponse {
        let metrics = self.registry.reload();
        ReloadResponse {
            loaded: metrics.plugins().map(|metric| describe(metric)).collect(),
            refused: describe_refused(&metrics),
        }
    }

    /// Follows changes in the plugin folder from now on.
    pub fn watch_plugins(&self) {
        self.registry.watch();
    }
}
