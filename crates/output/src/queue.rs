//! A thread that flushes and renames files while the next ones are drawn, so that drawing never waits for the disk.

use crate::{Digest, Draft, Naming, PendingFile, WriteError, atomic::on_many_threads, overwrite::SyncedFile};
use std::{
    io, panic,
    path::PathBuf,
    sync::mpsc::{Receiver, sync_channel},
    thread,
};

/// The most drafts that wait in the queue.
const WAITING: usize = 16;

/// Queues a draft. It fails once an earlier one has been refused.
pub type CommitQueue<'a> = &'a (dyn Fn(Draft) -> io::Result<()> + Sync);

/// Runs `work`, and commits the files that it hands over, in their order. `recipe` is given each one's number from 0.
///
/// Returns how many were committed, and why the next was not or else what `work` gave.
pub fn commit_in_background<T>(
    naming: Naming,
    recipe: impl Fn(u32) -> Digest + Send,
    work: impl FnOnce(CommitQueue) -> T,
) -> (u32, Result<T, WriteError>) {
    let (sender, receiver) = sync_channel(WAITING);
    let commit = move || {
        let mut count = 0;
        let result = drain(receiver, naming, recipe, &mut count);
        (count, result)
    };
    thread::scope(move |scope| {
        let committer = match thread::Builder::new().spawn_scoped(scope, commit) {
            Ok(committer) => committer,
            Err(error) => return (0, Err(WriteError::Io(PathBuf::from("the output"), error))),
        };
        let done = work(&|draft| sender.send(draft).map_err(|_| io::Error::other("an earlier file was refused")));
        drop(sender);
        let (count, result) = committer.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        (count, result.map(|()| done))
    })
}

fn drain(
    drafts: Receiver<Draft>,
    naming: Naming,
    recipe: impl Fn(u32) -> Digest,
    count: &mut u32,
) -> Result<(), WriteError> {
    // The first recipe may have to read the model's files, for which there is time while the first picture is drawn.
    recipe(0);
    while let Ok(first) = drafts.recv() {
        let waiting = [first].into_iter().chain(drafts.try_iter().take(WAITING)).zip(*count..);
        let claims: Vec<_> =
            waiting.map(|(draft, number)| PendingFile { draft, naming, recipe: recipe(number) }).collect();
        for ready in on_many_threads(&claims, PendingFile::prepare) {
            SyncedFile::name_all(&[ready?])?;
            *count += 1;
        }
    }
    Ok(())
}
