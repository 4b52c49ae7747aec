//! The strokes of made-up shapes, against where those shapes' lines must be.

#[allow(dead_code)]
#[path = "../../../cpu/tests/pictures/props.rs"]
mod props;

mod drawing;
mod finding;
mod hatching;
mod pens;
mod selection;
mod steadiness;
mod vector;

fn strokes_of(frame: &inkband_plan::Frame) -> Vec<inkband_lines::Stroke> {
    inkband_lines::Inker::default().strokes(frame)
}
