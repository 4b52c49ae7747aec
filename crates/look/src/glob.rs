//! Names with wildcards.

use std::collections::{BTreeSet, HashMap};
use wildmatch::WildMatch;

/// Numbered lists of globs. Each glob is indexed by one run of its plain characters, so a name is tried only against
/// those that could fit it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Globs {
    by_literal: HashMap<Vec<u8>, Vec<(usize, WildMatch)>>,
    /// Of the keys of `by_literal`.
    lengths: BTreeSet<usize>,
}

impl Globs {
    /// Indexes the lists.
    pub fn new<'a>(lists: impl IntoIterator<Item = &'a [String]>) -> Self {
        let mut globs = Self::default();
        for (list, glob) in lists.into_iter().enumerate().flat_map(|(at, list)| list.iter().map(move |glob| (at, glob)))
        {
            // Numbered names differ at their ends, so a run with digits tells more than a longer one without.
            let runs = glob.split(['*', '?']);
            let literal = runs.max_by_key(|run| (run.contains(char::is_numeric), run.len())).unwrap_or_default();
            globs.lengths.insert(literal.len());
            globs.by_literal.entry(literal.into()).or_default().push((list, WildMatch::new(glob)));
        }
        globs
    }

    /// The lists with a glob that fits a name, in order.
    pub fn matching(&self, name: &str) -> Vec<usize> {
        let runs = self.lengths.range(..=name.len()).flat_map(|&length| {
            let last = if length == 0 { 0 } else { name.len() - length };
            (0..=last).map(move |start| &name.as_bytes()[start..start + length])
        });
        let mut present: Vec<_> = runs.filter_map(|run| self.by_literal.get_key_value(run)).collect();
        present.sort_unstable_by_key(|(literal, _)| *literal);
        present.dedup_by_key(|(literal, _)| *literal);
        let fitting = present.into_iter().flat_map(|(_, globs)| globs).filter(|(_, glob)| glob.matches(name));
        fitting.map(|(list, _)| *list).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Whether all of `name` fits `glob`, in which `*` is any run of characters and `?` is any one. Case counts.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    WildMatch::new(glob).matches(name)
}
