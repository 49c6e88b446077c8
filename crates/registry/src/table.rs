//! Checks a plugin's table, and reads it into safe types.
#![allow(unsafe_code)]

use std::{collections::HashSet, slice};

use spelld_plugin::{
    Order,
    abi::{self, MetricTable, PluginTable, Text},
};

use crate::LoadError;

const MAX_NAME_BYTES: usize = 64;

/// A metric's table, checked. Only [`read`] makes one, so its functions keep to the ABI.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub version: &'static str,
    pub description: &'static str,
    pub max_chars: usize,
    pub order: Order,
    pub ranks_by_edits_up_to: u32,
    pub parameters: Vec<Parameter>,
    pub create: Option<abi::CreateFn>,
    pub destroy: Option<abi::DestroyFn>,
    pub score: abi::ScoreFn,
}

/// Something that a request may set on a metric.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// What requests call it.
    pub name: &'static str,
    /// Its value when a request gives none.
    pub default: &'static str,
    /// What it does, and which values it takes.
    pub description: &'static str,
}

/// Reads every metric of a plugin.
///
/// # Safety
///
/// Each pointer reached from `table` is null, or points to as much as its size or count says,
/// unchanged for the life of the process. Each function keeps to the ABI.
pub unsafe fn read(table: *const PluginTable) -> Result<Vec<Declaration>, LoadError> {
    require(!table.is_null(), "it is null")?;
    // SAFETY: every version of the table starts with this field.
    let found = unsafe { (*table).abi_version };
    if found != abi::VERSION {
        return Err(LoadError::WrongAbi { found });
    }
    // SAFETY: in this version, the size comes next.
    require_size::<PluginTable>(unsafe { (*table).size })?;
    // SAFETY: the table is whole, and the caller vouches for its list.
    let metrics = unsafe { list((*table).metrics, (*table).metric_count) }?;
    require(!metrics.is_empty(), "it lists no metric")?;
    // SAFETY: the caller vouches for each metric's table.
    let metrics = metrics.iter().map(|&metric| unsafe { read_metric(metric) });
    let metrics = metrics.collect::<Result<Vec<_>, _>>()?;
    require_distinct(metrics.iter().map(|metric| metric.name))?;
    Ok(metrics)
}

/// # Safety
///
/// As for [`read`].
unsafe fn read_metric(table: *const MetricTable) -> Result<Declaration, LoadError> {
    require(!table.is_null(), "a metric is null")?;
    // SAFETY: a metric's table starts with its size.
    require_size::<MetricTable>(unsafe { (*table).size })?;
    // SAFETY: the table is whole.
    let table = unsafe { &*table };
    // SAFETY: the caller vouches for the list.
    let parameters = unsafe { list(table.parameters, table.parameter_count) }?;
    let parameters = parameters
        .iter()
        .map(read_parameter)
        .collect::<Result<Vec<_>, _>>()?;
    require_distinct(parameters.iter().map(|parameter| parameter.name))?;
    require(
        parameters.is_empty() || table.create.is_some(),
        "a metric has parameters but no `create` function",
    )?;
    require(table.max_chars > 0, "`max_chars` is 0")?;
    Ok(Declaration {
        name: name(table.name)?,
        version: line(table.version, "a version")?,
        description: line(table.description, "a description")?,
        max_chars: table.max_chars as usize,
        order: match table.order {
            abi::ORDER_BY_SIMILARITY => Order::BySimilarity,
            abi::ORDER_BY_DISTANCE => Order::ByDistance,
            other => return Err(invalid(format!("`order` cannot be {other}"))),
        },
        ranks_by_edits_up_to: table.ranks_by_edits_up_to,
        parameters,
        create: table.create,
        destroy: table.destroy,
        score: table
            .score
            .ok_or_else(|| invalid("a metric has no `score` function"))?,
    })
}

fn read_parameter(parameter: &spelld_plugin::Parameter) -> Result<Parameter, LoadError> {
    Ok(Parameter {
        name: name(parameter.name)?,
        default: line(parameter.default, "a default")?,
        description: line(parameter.description, "a description")?,
    })
}

/// # Safety
///
/// `start` is null, or points to `count` items that never change.
unsafe fn list<T>(start: *const T, count: usize) -> Result<&'static [T], LoadError> {
    if count == 0 {
        return Ok(&[]);
    }
    require(!start.is_null(), "a list is null, but its count is not 0")?;
    // SAFETY: the caller vouches for a list that is not null.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

fn name(text: Text<'static>) -> Result<&'static str, LoadError> {
    let name = line(text, "a name")?;
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_allowed) {
        return Ok(name);
    }
    Err(invalid(format!(
        "the name {name:?} is not 1 to {MAX_NAME_BYTES} of a-z, 0-9, `-`, `_` and `.`"
    )))
}

fn line(text: Text<'static>, what: &str) -> Result<&'static str, LoadError> {
    (text
        .checked()
        .filter(|text| !text.contains(char::is_control)))
    .ok_or_else(|| invalid(format!("{what} is not one line of UTF-8")))
}

fn require_size<T>(size: u32) -> Result<(), LoadError> {
    let needed = size_of::<T>();
    require(
        size as usize >= needed,
        format!("`size` is {size}, and must be at least {needed}"),
    )
}

fn require_distinct<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), LoadError> {
    let mut seen = HashSet::new();
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(invalid(format!("it lists {name} twice"))),
        None => Ok(()),
    }
}

fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), LoadError> {
    if holds {
        Ok(())
    } else {
        Err(invalid(otherwise))
    }
}

fn invalid(reason: impl Into<String>) -> LoadError {
    LoadError::InvalidTable(reason.into())
}
