//! The Jaro-Winkler metric as a spelld plugin.
#![forbid(unsafe_code)]

spelld_plugin::export!(spelld_metrics::JaroWinkler);
