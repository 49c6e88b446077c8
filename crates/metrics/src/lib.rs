//! String metrics over Unicode characters.
