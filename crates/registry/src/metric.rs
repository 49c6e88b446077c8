//! A metric that is ready for requests.

use std::sync::Arc;

use spelld_plugin::{ScoreError, Scorer};

use crate::{LoadError, Parameter, instance::Instance, table::Declaration};

/// How much of an unknown parameter's name an error repeats.
const QUOTED_BYTES: usize = 64;

/// A built-in metric, or one of a plugin's.
#[derive(Clone, Debug)]
pub struct LoadedMetric {
    declaration: Arc<Declaration>,
    origin: String,
    with_defaults: Arc<Instance>,
}

impl LoadedMetric {
    pub(crate) fn new(declaration: Declaration, origin: &str) -> Result<Self, LoadError> {
        let declaration = Arc::new(declaration);
        let with_defaults = Arc::new(Instance::new(&declaration, &[])?);
        Ok(Self {
            declaration,
            origin: origin.into(),
            with_defaults,
        })
    }

    /// The same code, as coming from `origin`.
    pub(crate) fn with_origin(&self, origin: &str) -> Self {
        Self {
            origin: origin.into(),
            ..self.clone()
        }
    }

    /// Whether both are the same code from the same file.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.declaration, &other.declaration) && self.origin == other.origin
    }

    /// What requests call it.
    pub fn name(&self) -> &str {
        self.declaration.name
    }

    /// The version that it declares.
    pub fn version(&self) -> &str {
        self.declaration.version
    }

    /// What it measures.
    pub fn description(&self) -> &str {
        self.declaration.description
    }

    /// `built-in`, or the name of the plugin's file.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The longest string that it takes, in characters.
    pub fn max_chars(&self) -> usize {
        self.declaration.max_chars
    }

    /// What a request may set.
    pub fn parameters(&self) -> &[Parameter] {
        &self.declaration.parameters
    }

    /// The metric with these names set to these values, and defaults for the rest. With no
    /// parameters this only clones an `Arc`.
    pub fn scorer(&self, parameters: &[(&str, &str)]) -> Result<Arc<dyn Scorer>, ScoreError> {
        if parameters.is_empty() {
            return Ok(self.with_defaults.clone());
        }
        for (index, &(name, _)) in parameters.iter().enumerate() {
            if !self
                .parameters()
                .iter()
                .any(|declared| declared.name == name)
            {
                return Err(self.unknown_parameter(name));
            }
            if parameters[..index]
                .iter()
                .any(|&(earlier, _)| earlier == name)
            {
                return Err(ScoreError::Refused(format!(
                    "parameter {name} is given twice"
                )));
            }
        }
        Ok(Arc::new(Instance::new(&self.declaration, parameters)?))
    }

    fn unknown_parameter(&self, name: &str) -> ScoreError {
        let name = &name[..name.floor_char_boundary(QUOTED_BYTES)];
        let names: Vec<_> = self
            .parameters()
            .iter()
            .map(|declared| declared.name)
            .collect();
        let known = if names.is_empty() {
            "none".into()
        } else {
            names.join(", ")
        };
        ScoreError::Refused(format!(
            "metric {} has no parameter {name:?}; it has {known}",
            self.name()
        ))
    }
}
