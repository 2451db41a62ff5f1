//! Names for what is written anew.
//!
//! naga's writer renames freely (`pass1` becomes `pass1_`), yet new text must fit the text that is
//! kept. So the writer is given placeholders, which it leaves alone, and they are replaced after.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};

use crate::shader::tokens::{Item, tokens};

/// The module-scope names of the input.
pub(super) struct Scope<'a> {
    source: &'a str,
    declared: HashMap<&'a str, &'a Item<'a>>,
    vacated: HashMap<&'a str, String>,
    /// Begins every placeholder. A text does not contain its own hash.
    prefix: String,
}

impl<'a> Scope<'a> {
    pub fn new(source: &'a str, outline: &'a [Item<'a>]) -> Self {
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        Self {
            source,
            declared: (outline.iter().filter_map(|item| Some((item.name?, item)))).collect(),
            vacated: HashMap::new(),
            prefix: format!("p{:x}_", hasher.finish()),
        }
    }

    /// Renames the declaration called `name`, if there is one and no pipeline can refer to it.
    pub fn vacate(&mut self, name: &str) {
        let Some((&name, item)) = self.declared.get_key_value(name) else {
            return;
        };
        let mut attributes = tokens(&self.source[item.start..item.keyword.start]);
        if self.vacated.contains_key(name)
            || item.keyword.text == "override"
            || attributes.any(|word| matches!(word.text, "compute" | "vertex" | "fragment"))
        {
            return;
        }
        let used: HashSet<_> = tokens(self.source).map(|token| token.text).collect();
        let mut candidates = (1..).map(|count| format!("{name}_{count}"));
        let free = candidates.find(|candidate| !used.contains(&**candidate));
        self.vacated.extend(free.map(|free| (name, free)));
    }

    /// What the input's `name` is called in the output.
    pub fn current<'n>(&'n self, name: &'n str) -> &'n str {
        self.vacated.get(name).map_or(name, |new| new)
    }
}

/// Where a name is declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// At module scope, with this keyword.
    Module(&'static str),
    /// In the function with this number.
    Function(usize),
    /// In the struct with this number.
    Struct(usize),
}

/// The placeholders of one module, and the name that each would like.
pub(super) struct Placeholders {
    prefix: String,
    wanted: Vec<(Place, String)>,
}

impl Placeholders {
    pub fn new(scope: &Scope<'_>) -> Self {
        Self {
            prefix: scope.prefix.clone(),
            wanted: Vec::new(),
        }
    }

    pub fn add(&mut self, place: Place, name: Option<&str>, fallback: &str) -> String {
        self.wanted.push((place, name.unwrap_or(fallback).into()));
        format!("{}{}x", self.prefix, self.wanted.len() - 1)
    }

    /// The number of the placeholder that `word` is.
    pub fn number(&self, word: &str) -> Option<usize> {
        word.strip_prefix(&self.prefix)?
            .strip_suffix('x')?
            .parse()
            .ok()
    }

    /// The final name of each placeholder, by number.
    pub fn settle(&self, scope: &Scope<'_>) -> Vec<String> {
        let mut module = Taken::default();
        let declared = scope.declared.keys();
        module
            .names
            .extend(declared.map(|name| scope.current(name).into()));
        let mut names = vec![String::new(); self.wanted.len()];

        // What the input declared keeps its name; a pass's copy of it gets a new one.
        let mut claimed = HashSet::new();
        for ((place, wanted), name) in self.wanted.iter().zip(&mut names) {
            let Place::Module(keyword) = *place else {
                continue;
            };
            let item = scope.declared.get(&**wanted);
            *name = if item.is_some_and(|i| i.keyword.text == keyword) && claimed.insert(wanted) {
                scope.current(wanted).into()
            } else {
                module.claim(wanted, is_predeclared)
            };
        }

        // The writer declares variables at the top of a function, so a local may shadow nothing.
        let mut inner: HashMap<Place, Taken> = HashMap::new();
        for ((place, wanted), name) in self.wanted.iter().zip(&mut names) {
            let hidden = |name: &str| match place {
                Place::Function(_) => is_predeclared(name) || module.names.contains(name),
                _ => false,
            };
            if name.is_empty() {
                *name = inner.entry(*place).or_default().claim(wanted, hidden);
            }
        }
        names
    }
}

/// Whether `word` has the form of the temporaries that the writer names itself.
pub(super) fn is_writers_own(word: &str) -> bool {
    let numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    word.strip_prefix("_e").is_some_and(numbered) || word.starts_with("unnamed")
}

fn is_predeclared(name: &str) -> bool {
    BUILTIN_IDENTIFIER_SET.contains(name)
}

/// The names in use in one place.
#[derive(Default)]
struct Taken {
    names: HashSet<String>,
    suffixes: HashMap<String, usize>,
}

impl Taken {
    fn claim(&mut self, wanted: &str, hidden: impl Fn(&str) -> bool) -> String {
        let mut base = wanted.to_owned();
        if base.starts_with("__") {
            base = base.trim_start_matches('_').into();
        }
        let suffix = self.suffixes.entry(base.clone()).or_default();
        let mut name = base.clone();
        while RESERVED_SET.contains(&name) || hidden(&name) || self.names.contains(&name) {
            *suffix += 1;
            name = format!("{base}_{suffix}");
        }
        self.names.insert(name.clone());
        name
    }
}
