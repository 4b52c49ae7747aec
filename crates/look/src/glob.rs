//! Names with wildcards.

use std::collections::{BTreeSet, HashMap};

/// Numbered lists of globs. Each glob is indexed by one run of its plain characters, so a name is tried only against
/// those that could fit it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Globs {
    by_literal: HashMap<Vec<u8>, Vec<(usize, String)>>,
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
            globs.by_literal.entry(literal.into()).or_default().push((list, glob.clone()));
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
        let fitting = present.into_iter().flat_map(|(_, globs)| globs).filter(|(_, glob)| glob_matches(glob, name));
        fitting.map(|(list, _)| *list).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Whether all of `name` fits `glob`, in which `*` is any run of characters and `?` is any one. Case counts.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    let (mut glob, mut name) = (glob.chars(), name.chars());
    // Only the last star need ever take more, so the time is at worst the product of the lengths.
    let mut star = None;
    loop {
        let before = name.clone();
        match (glob.next(), name.next()) {
            (Some('*'), _) => {
                name = before;
                star = Some((glob.clone(), name.clone()));
            }
            (None, None) => return true,
            (Some(wanted), Some(letter)) if wanted == '?' || wanted == letter => {}
            _ => {
                let Some((after_star, rest)) = &mut star else { return false };
                if rest.next().is_none() {
                    return false;
                }
                (glob, name) = (after_star.clone(), rest.clone());
            }
        }
    }
}
