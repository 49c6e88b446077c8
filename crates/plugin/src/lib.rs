//! All that the author of a spelld metric needs: the trait, the C ABI and the export macro.
//!
//! A plugin is a crate of type `cdylib` that implements [`Metric`] and calls [`export!`]:
//!
//! ```
//! #![forbid(unsafe_code)]
//! use spelld_plugin::{Metric, Score};
//!
//! #[derive(Default)]
//! struct Initial;
//!
//! impl Metric for Initial {
//!     const NAME: &str = "initial";
//!     const VERSION: &str = "1.0.0";
//!     const DESCRIPTION: &str = "Whether two words start with the same letter.";
//!
//!     fn compare(&self, a: &str, b: &str) -> Score {
//!         Score::from_similarity(f64::from(a.chars().next() == b.chars().next()))
//!     }
//! }
//!
//! spelld_plugin::export!(Initial);
//! # assert_eq!(Initial.compare("kin", "king").similarity, 1.0);
//! ```

pub mod abi;
mod batch;
mod export;
#[cfg(test)]
mod header_tests;
mod metric;
mod score;
mod text;

pub use batch::Batch;
#[doc(hidden)]
pub use export::keep_panic_messages_out_of_logs;
pub use metric::{Metric, Parameter, Parameters};
pub use score::{Candidate, Order, Score, ScoreError, Scorer};
