//! Finds, tries and loads metric plugins.
