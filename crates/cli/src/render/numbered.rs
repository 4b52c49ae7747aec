//! The numbered frames that are on disk.

use super::job::locked;
use crate::target::{OutputTemplate, Subject};
use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{self, Path},
    sync::Mutex,
};

/// The names in each folder, in lower case. A folder is read once, however many models write to it.
#[derive(Default)]
pub struct NumberedFiles(Mutex<HashMap<String, BTreeSet<String>>>);

impl NumberedFiles {
    /// The numbers of the subject's files; none without `{frame}` in the output.
    pub fn frames(&self, target: &OutputTemplate, subject: Subject) -> BTreeSet<u32> {
        let Some(before) = target.before_frame(subject) else { return BTreeSet::new() };
        let (folder, start) = before.split_at(before.rfind(path::is_separator).map_or(0, |slash| slash + 1));
        let (mut folders, start) = (locked(&self.0), start.to_lowercase());
        let names = folders.entry(folder.into()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            entries.map(|entry| entry.file_name().to_string_lossy().to_lowercase()).collect()
        });
        let rests = names.range(start.clone()..).map_while(|name| name.strip_prefix(&start));
        // What follows the number may begin with a digit too.
        let numbers: BTreeSet<u32> =
            rests.flat_map(|rest| (4..=10).filter_map(|digits| rest.get(..digits)?.parse().ok())).collect();
        drop(folders);
        numbers.into_iter().filter(|frame| target.path(subject, *frame).exists()).collect()
    }
}
