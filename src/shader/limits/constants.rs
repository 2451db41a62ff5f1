//! Bounds the size of constants that are made of other constants, which naga copies out in full.

use std::collections::{HashMap, HashSet};

use super::CONSTANT_VALUES;
use crate::shader::tokens::tokens;

/// The name of a constant that may hold too many values.
///
/// `constants` and `types` are the places just before the names that they declare.
pub(super) fn find_too_large<'a>(
    source: &'a str,
    constants: &[(usize, bool)],
    types: &[usize],
) -> Option<&'a str> {
    if constants.len() < 2 {
        return None;
    }
    let name = |at: usize| tokens(&source[at..]).next().map_or("", |token| token.text);
    let at_module_scope = constants.iter().filter(|constant| constant.1);
    let mut sizer = Sizer {
        source,
        types: types.iter().map(|&at| name(at)).collect(),
        unsized_yet: at_module_scope.map(|&(at, _)| (name(at), at)).collect(),
        sizes: HashMap::new(),
    };
    constants.iter().find_map(|&(at, is_global)| {
        let size = if is_global {
            sizer.size(name(at))
        } else {
            sizer.declare(at)
        };
        (size > CONSTANT_VALUES).then(|| name(at))
    })
}

struct Sizer<'a> {
    source: &'a str,
    types: HashSet<&'a str>,
    /// Module-scope constants may be used before they are declared.
    unsized_yet: HashMap<&'a str, usize>,
    /// Of several constants with one name, the largest.
    sizes: HashMap<&'a str, usize>,
}

impl Sizer<'_> {
    /// 0 for anything but a constant.
    fn size(&mut self, name: &str) -> usize {
        if let Some(at) = self.unsized_yet.remove(name) {
            stacker::maybe_grow(32 << 10, 1 << 20, || self.declare(at));
        }
        self.sizes.get(name).copied().unwrap_or(0)
    }

    /// An array or a struct is at most the sum of what it names, and anything else the largest.
    fn declare(&mut self, at: usize) -> usize {
        let words = tokens(&self.source[at..]).map(|token| token.text);
        let mut words = words.take_while(|word| !matches!(*word, ";" | "const"));
        let name = words.next().unwrap_or_default();
        let (mut sum, mut largest, mut is_composite) = (1_usize, 1, false);
        for word in words {
            is_composite |= word == "array" || self.types.contains(word);
            let size = self.size(word);
            sum = sum
                .saturating_add(size)
                .saturating_add(usize::from(word == ","));
            largest = largest.max(size);
        }
        let size = self.sizes.entry(name).or_default();
        *size = (*size).max(if is_composite { sum } else { largest });
        *size
    }
}
