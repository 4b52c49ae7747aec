//! Pages for a press or a drawing program: screened plates, PDF, layered PSD, vectors and pen plots.
//!
//! A [`Job`] says how a page is printed, and the extension of the path picks the file.
//!
//! ```
//! use inkband::print::{Job, Page};
//! use inkband::{Look, Model, Renderer, View};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let (model, look) = (Model::load("builtin:demo")?, Look::named("manga")?);
//! let job = Job::new().page(Page::new(30.0, 20.0)).dpi(600).lpi(60.0);
//! let report = job.write(&mut Renderer::new(), &model, &look, &View::new(), "page.tif", |_done| Ok(()))?;
//!
//! let ruling = report.plates[0].screen.ok_or("not screened")?;
//! assert_eq!((ruling.repeat, ruling.angle), ([7, 7], 45.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod inks;
mod job;
mod layers;
mod page;
mod page_renderer;
mod pages;
mod plates;
mod report;
mod scale;
mod screens;
mod setup;
mod sheet;
mod vectors;
mod warnings;

pub use inks::Inks;
pub use job::{Dot, Job};
pub use page::{Page, millimetres};
pub use report::{Plate, Plot, Report, Ruling};
pub use scale::Scale;
pub use sheet::ProjectionAngle;

use crate::{Error, ErrorKind, Result};
use std::ops::RangeInclusive;

fn refuse(why: impl ToString) -> Error {
    Error::new(ErrorKind::View, why)
}

fn within(name: &str, value: f64, range: RangeInclusive<f64>, unit: &str) -> Result<()> {
    let [low, high] = [range.start(), range.end()].map(|end| (end * 100.0).round() / 100.0);
    match range.contains(&value) {
        true => Ok(()),
        false => Err(refuse(format!("the {name} must be from {low} to {high}{unit}, not {value}"))),
    }
}
