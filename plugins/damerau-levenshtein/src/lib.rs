//! The Damerau-Levenshtein metric as a spelld plugin.
