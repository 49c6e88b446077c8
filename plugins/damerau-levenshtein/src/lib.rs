//! The Damerau-Levenshtein metric as a spelld plugin.
#![forbid(unsafe_code)]

spelld_plugin::export!(spelld_metrics::DamerauLevenshtein);
