//! Hunspell dictionaries. Their forms are compiled as any other words are; what cannot be listed,
//! such as compounds, is kept in a section of its own.

mod accept;
mod compounds;
mod load;
mod near;
mod prior;

pub(crate) use compounds::Compounds;
pub(crate) use near::Compound;
