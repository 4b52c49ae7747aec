//! Finding a clip or a camera by what a user calls it.

use crate::suggestion;

/// The most names that an error lists.
const LISTED: usize = 12;

/// The index of `wanted` among the names: the name itself, its number from 0, or the one name that differs from it
/// only in letter case or by a prefix such as `Armature|`.
pub fn choose<'a>(kind: &str, wanted: &str, names: impl Iterator<Item = &'a str>) -> Result<usize, String> {
    let names: Vec<&str> = names.collect();
    let by_number = || wanted.parse().ok().filter(|&number| number < names.len());
    let loosely = || {
        let near =
            |&index: &usize| names[index].rsplit('|').next().is_some_and(|name| name.eq_ignore_ascii_case(wanted));
        let mut found = (0..names.len()).filter(near);
        found.next().filter(|_| found.next().is_none())
    };
    names.iter().position(|name| *name == wanted).or_else(by_number).or_else(loosely).ok_or_else(|| {
        let named = |(index, name): (usize, &&str)| {
            if name.is_empty() { format!("number {index}") } else { format!("`{name}`") }
        };
        let known = if names.is_empty() { "none".into() } else { list(names.iter().enumerate().map(named)) };
        format!("there is no {kind} `{wanted}`{} (the model has {known})", suggestion(wanted, names.iter().copied()))
    })
}

/// The first few, and how many more there are.
pub fn list(mut names: impl Iterator<Item = String>) -> String {
    let listed = names.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more, which `inkband info` lists"),
    }
}
