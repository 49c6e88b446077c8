//! An FST of keys, with exact edit-bounded search.
