//! Work that is done off the interface thread.

use eframe::egui::Context;
use std::{sync::mpsc, thread};

/// One result on its way. The window is woken when it arrives.
pub struct Task<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (ctx, (sender, receiver)) = (ctx.clone(), mpsc::channel());
        thread::spawn(move || {
            _ = sender.send(work());
            ctx.request_repaint();
        });
        Self(receiver)
    }

    /// Empties `slot` once its task has ended, and gives the result.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        let received = slot.as_ref()?.0.try_recv();
        slot.take_if(|_| !matches!(received, Err(mpsc::TryRecvError::Empty)));
        received.ok()
    }

    pub fn wait(self) -> Option<T> {
        self.0.recv().ok()
    }
}
