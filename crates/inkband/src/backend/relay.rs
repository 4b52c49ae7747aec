//! Keeps a back end drawing while earlier strips are being written.

use super::{Engine, Pending};
use crate::Result;
use inkband_cpu::stats::Phase;
use inkband_plan::{Frame, Region};
use std::collections::VecDeque;

/// Strips come out in the order in which they went in, each with its label `T`.
pub(crate) struct Relay<'a, T> {
    engine: &'a mut Engine,
    in_flight: VecDeque<(Pending, T)>,
    /// The CPU's second sheet.
    spare: inkband_cpu::Sheet,
}

impl<'a, T: Send> Relay<'a, T> {
    pub fn new(engine: &'a mut Engine) -> Self {
        Self { engine, in_flight: VecDeque::new(), spare: inkband_cpu::Sheet::default() }
    }

    /// Starts on a region, and meanwhile gives `deliver` an earlier strip, if one is due.
    pub fn draw(
        &mut self,
        frame: &Frame,
        region: Region,
        label: T,
        deliver: &mut (impl FnMut(T, &[u8]) -> Result<()> + Send),
    ) -> Result<()> {
        let depth = self.engine.depth();
        let due = if self.in_flight.len() < depth { None } else { self.in_flight.pop_front() };
        let pending = match (due, &mut *self.engine) {
            (None, engine) => engine.submit(frame, region),
            (Some((Pending::Cpu, earlier)), Engine::Cpu { sheet, .. }) => {
                std::mem::swap(sheet, &mut self.spare);
                let (engine, drawn) = (&mut *self.engine, self.spare.rgba());
                let write = || Phase::Write.time(|| deliver(earlier, drawn));
                let (delivered, pending) = rayon::join(write, || engine.submit(frame, region));
                delivered.and(pending)
            }
            // The later strips in flight keep the GPU busy.
            #[cfg(feature = "gpu")]
            (Some((pending, earlier)), engine) => {
                engine.finish(pending, |drawn| deliver(earlier, drawn))?;
                engine.submit(frame, region)
            }
        };
        self.in_flight.push_back((pending?, label));
        Ok(())
    }

    /// Delivers the strips that are left.
    pub fn drain(self, deliver: &mut impl FnMut(T, &[u8]) -> Result<()>) -> Result<()> {
        let Self { engine, in_flight, .. } = self;
        in_flight.into_iter().try_for_each(|(pending, label)| engine.finish(pending, |drawn| deliver(label, drawn)))
    }
}
