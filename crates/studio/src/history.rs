//! Undo and redo.

/// The most steps that can be undone.
const DEPTH: usize = 500;

/// The states before and after the present one.
pub struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// Makes a step of whatever has changed since the last.
    pub fn record(&mut self, now: T) {
        if now != self.present {
            self.past.push(std::mem::replace(&mut self.present, now));
            self.past.drain(..self.past.len().saturating_sub(DEPTH));
            self.future.clear();
        }
    }

    /// Takes a change that is no step of its own, such as the tidying of a saved file.
    pub fn amend(&mut self, now: T) {
        self.present = now;
    }

    pub fn is_at(&self, state: &T) -> bool {
        self.present == *state
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) -> Option<T> {
        self.future.push(std::mem::replace(&mut self.present, self.past.pop()?));
        Some(self.present.clone())
    }

    pub fn redo(&mut self) -> Option<T> {
        self.past.push(std::mem::replace(&mut self.present, self.future.pop()?));
        Some(self.present.clone())
    }
}
