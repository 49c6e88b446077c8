//! The Jaro-Winkler metric as a spelld plugin.
