//! Finds, tries and loads metric plugins.
//!
//! A plugin file is checked for its owner and mode, copied to a private name, tried in a child
//! process, and only then opened here. A file that fails any step is refused with the reason, and
//! the other metrics serve. Built-in metrics come through the same table as a plugin's.

mod error;
mod files;
mod instance;
mod library;
mod metric;
mod registry;
mod table;
mod trial;

pub use error::LoadError;
pub use metric::LoadedMetric;
pub use registry::{Config, Metrics, Refused, Registry};
pub use table::Parameter;
pub use trial::run_trial;
