//! Dictionaries, candidates and their ranking.
