//! What one name stands for: its sources in order, and the user words among and above them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwapOption;
use spelld_speller::{Language, Layers};

use super::DEFAULT_DICTIONARY;
use super::file::SourceFile;
use super::user_words::UserWords;

/// Each dictionary's user words, by its name.
pub type Lists = BTreeMap<String, UserWords>;

#[derive(Clone)]
pub enum Source {
    /// Opened when first needed.
    BuiltIn(&'static str, Arc<OnceLock<Layers>>),
    File(Arc<SourceFile>),
}

pub struct Stack {
    name: String,
    sources: Vec<Source>,
    /// Empty until the name is first asked for.
    pub served: ArcSwapOption<Served>,
}

/// One revision of a dictionary.
pub struct Served {
    pub layers: Layers,
    /// All but its own user words.
    pub under: Layers,
    pub revision: u64,
    words: OnceLock<usize>,
}

impl Served {
    pub fn words(&self) -> usize {
        *self.words.get_or_init(|| self.layers.words())
    }
}

impl Source {
    fn layers_and_revision(&self) -> (Layers, u64) {
        match self {
            Self::BuiltIn(name, opened) => {
                let open = || Layers::built_in(name).expect("the name is a built-in one");
                (opened.get_or_init(open).clone(), 0)
            }
            Self::File(file) => {
                let version = file.latest.get();
                (version.content, version.revision)
            }
        }
    }
}

impl Stack {
    pub fn new(name: String, sources: Vec<Source>) -> Self {
        Self {
            name,
            sources,
            served: ArcSwapOption::empty(),
        }
    }

    pub fn language(&self) -> Language {
        let sources = self.sources.iter().map(|it| it.layers_and_revision().0);
        Layers::stack(sources.collect()).language().clone()
    }

    /// The names of the dictionaries whose user words it has, its own included.
    pub fn lists(&self) -> impl Iterator<Item = &str> {
        let inherited = self.sources.iter().flat_map(|it| self.inherited_with(it));
        inherited.chain([self.name.as_str()])
    }

    /// A built-in source brings the user words of `en`, and those of its dialect.
    fn inherited_with(&self, source: &Source) -> Vec<&str> {
        let mut names = match source {
            Source::BuiltIn(name, _) => vec![DEFAULT_DICTIONARY, name],
            Source::File(_) => Vec::new(),
        };
        names.dedup();
        names.retain(|name| *name != self.name);
        names
    }

    /// Lays the latest version of each part on the one before.
    pub fn compose(&self, lists: &Lists) -> Served {
        let mut revision = 0;
        let with_words = |layers: Layers, name: &str, revision: &mut u64| {
            let Some(latest) = lists.get(name).and_then(UserWords::latest) else {
                return layers;
            };
            let version = latest.get();
            *revision += version.revision;
            (version.content.into_iter()).fold(layers, |layers, tier| layers.with_words(tier))
        };
        let parts = self.sources.iter().map(|source| {
            let (layers, reloads) = source.layers_and_revision();
            revision += reloads;
            let inherited = self.inherited_with(source).into_iter();
            inherited.fold(layers, |layers, name| {
                with_words(layers, name, &mut revision)
            })
        });
        let under = Layers::stack(parts.collect());
        Served {
            layers: with_words(under.clone(), &self.name, &mut revision),
            under,
            revision,
            words: OnceLock::new(),
        }
    }

    /// Why any of its files is not served as it is now.
    pub fn problems(&self, lists: &Lists) -> Vec<String> {
        let of_files = self.sources.iter().filter_map(|source| match source {
            Source::BuiltIn(..) => None,
            Source::File(file) => file.latest.get().problem,
        });
        let of_lists = (self.lists()).filter_map(|name| lists.get(name)?.latest()?.get().problem);
        of_files.chain(of_lists).collect()
    }
}
