//! The page that comes with each export.

use crate::File;

/// Its name.
pub const README: &str = "README.md";

const CLOSING: &str = "Written by `inkband export`. These files may be used and changed in any game or program, with \
no credit required.\n";

/// Whether an export wrote this page.
pub fn is_own_readme(text: &str) -> bool {
    text.contains("Written by `inkband export`.")
}

pub(crate) fn readme(title: &str, body: &str, limits: &[String]) -> File {
    let limits: String = limits.iter().map(|limit| format!("- {limit}\n")).collect();
    let limits = if limits.is_empty() { limits } else { format!("## What differs from inkband\n\n{limits}\n") };
    File::new(README, format!("# {title}\n\n{}\n\n{limits}{CLOSING}", body.trim()))
}
