//! Finds, tries, loads and swaps metric plugins.
//!
//! A plugin file is checked for its owner and mode, copied to a private name, tried in a child
//! process, and only then opened here. A file that fails any step is refused with the reason, and
//! its last good version serves on. Built-in metrics come through the same table as a plugin's.

mod contents;
mod error;
mod files;
mod folder;
mod instance;
mod library;
mod metric;
mod metrics;
mod registry;
mod table;
mod trial;

pub use error::LoadError;
pub use files::prepare_state_dir;
pub use metric::LoadedMetric;
pub use metrics::{Changes, Metrics, Refused};
pub use registry::{Config, Registry};
pub use table::Parameter;
pub use trial::run_trial;
