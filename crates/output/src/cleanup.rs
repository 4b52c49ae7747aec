//! What must not outlive an interrupted run: hidden drafts, and the programs that write to them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, ChildStderr, ChildStdin, Command, ExitStatus},
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::NamedTempFile;

const PREFIX: &str = ".inkband-";

struct Unfinished {
    drafts: BTreeSet<PathBuf>,
    programs: Vec<Child>,
}

/// Each step that makes, names or removes a draft holds this, so that none falls between the list and the disk.
fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { drafts: BTreeSet::new(), programs: Vec::new() });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops each encoding program and removes each draft, then calls `exit`, during which no file begins or ends.
pub fn discard_unfinished(exit: impl FnOnce()) {
    let mut unfinished = unfinished();
    unfinished.programs.drain(..).for_each(stop);
    for draft in std::mem::take(&mut unfinished.drafts) {
        let _ = fs::remove_file(draft);
    }
    exit();
}

fn stop(mut child: Child) {
    // Either fails only where it has ended already.
    let _ = child.kill();
    let _ = child.wait();
}

/// A hidden file that is removed unless it is renamed.
#[derive(Debug)]
pub(crate) struct TempFile(PathBuf);

impl TempFile {
    pub fn create(folder: &Path) -> io::Result<(File, Self)> {
        let mut unfinished = unfinished();
        // Opened like any file, since a temporary file's own permissions would hide the picture from other users.
        let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let (file, path) = tempfile::Builder::new().prefix(PREFIX).make_in(folder, open)?.keep()?;
        unfinished.drafts.insert(path.clone());
        Ok((file, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// An interruption comes before all of these or after all. If one fails, the earlier ones are taken back.
    pub fn rename_all(moves: &[&(Self, PathBuf)]) -> io::Result<()> {
        let (mut unfinished, mut done) = (unfinished(), Vec::new());
        for (index, (hidden, name)) in moves.iter().enumerate() {
            let is_new = !name.exists();
            // A second link to the file that is replaced, where the disk has links and a later step could fail.
            let link = |folder| tempfile::Builder::new().prefix(PREFIX).make_in(folder, |to| fs::hard_link(name, to));
            let earlier = name.parent().filter(|_| !is_new && index + 1 < moves.len()).and_then(|at| link(at).ok());
            if let Err(error) = fs::rename(&hidden.0, name) {
                done.into_iter().for_each(roll_back);
                return Err(error);
            }
            unfinished.drafts.remove(&hidden.0);
            done.push((name.as_path(), is_new, earlier));
        }
        Ok(())
    }
}

/// As far as it can be: the error that led here is the one to tell.
fn roll_back((name, is_new, earlier): (&Path, bool, Option<NamedTempFile<()>>)) {
    match earlier {
        Some(earlier) => drop(earlier.persist(name)),
        None if is_new => drop(fs::remove_file(name)),
        None => {}
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        if unfinished.drafts.remove(&self.0) {
            let _ = fs::remove_file(&self.0);
        }
    }
}

/// A running program, which is stopped unless it is waited for.
#[derive(Debug)]
pub(crate) struct ChildProcess(Option<u32>);

impl ChildProcess {
    /// The command must pipe its stdin and its stderr.
    pub fn start(command: &mut Command) -> io::Result<(Self, ChildStdin, ChildStderr)> {
        let mut unfinished = unfinished();
        let mut child = command.spawn()?;
        let (Some(input), Some(errors)) = (child.stdin.take(), child.stderr.take()) else {
            stop(child);
            return Err(io::ErrorKind::NotConnected.into());
        };
        let id = child.id();
        unfinished.programs.push(child);
        Ok((Self(Some(id)), input, errors))
    }

    /// To be called once its stderr has closed, since from here on an interruption no longer stops it.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.take().ok_or_else(|| io::Error::other("it was stopped"))?.wait()
    }

    fn take(&mut self) -> Option<Child> {
        let (id, mut unfinished) = (self.0.take()?, unfinished());
        let index = unfinished.programs.iter().position(|child| child.id() == id)?;
        Some(unfinished.programs.swap_remove(index))
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        if let Some(child) = self.take() {
            stop(child);
        }
    }
}
