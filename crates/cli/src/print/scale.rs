//! The flags of a drawing to scale.

use crate::args::Given;
use clap::ValueEnum;
use inkband::print::{Job, ProjectionAngle, Scale};

#[derive(clap::Args)]
#[group(skip)]
pub struct ScaleFlags {
    /// Draw to scale, as in 1:2 for half size; a model that does not fit is refused
    #[arg(long, value_name = "PAPER:MODEL", conflicts_with_all = ["fov", "zoom"], help_heading = "Technical")]
    scale: Option<Scale>,
    /// The model's unit of length [default: that of a glTF, FBX or 3MF file]
    #[arg(long, help_heading = "Technical")]
    unit: Option<Unit>,
    /// Three aligned views and an isometric, in first or third angle; without --page, on a landscape a4
    #[arg(long, value_name = "ANGLE", help_heading = "Technical")]
    #[arg(conflicts_with_all = ["view", "orbit", "eye", "target", "camera", "fov", "ortho", "zoom", "shift", "roll"])]
    sheet: Option<Angle>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    Um,
    Mm,
    Cm,
    M,
    In,
    Ft,
}

#[derive(Clone, Copy, ValueEnum)]
enum Angle {
    First,
    Third,
}

impl ScaleFlags {
    pub fn is_sheet(&self) -> bool {
        self.sheet.is_some()
    }

    pub fn apply(&self, job: Job) -> Job {
        let unit = self.unit.map(|unit| match unit {
            Unit::Um => 0.001,
            Unit::Mm => 1.0,
            Unit::Cm => 10.0,
            Unit::M => 1000.0,
            Unit::In => 25.4,
            Unit::Ft => 304.8,
        });
        let sheet = self.sheet.map(|angle| match angle {
            Angle::First => ProjectionAngle::First,
            Angle::Third => ProjectionAngle::Third,
        });
        job.given(self.scale, Job::scale).given(unit, Job::unit).given(sheet, Job::sheet)
    }
}
