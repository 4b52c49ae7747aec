//! The keywords that make a view. Each is also a line in `../inkband/_keywords.py`.

use crate::{
    error::{Raise, ViewError},
    keywords::{Keywords, Value, apply, choice, height, name, names, spread, unknown},
};
use inkband::{Convention, Matrix, Pass, Side, View};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyRange};
use std::ops::Range;

const SIDES: &[(&str, Side)] = &[
    ("front", Side::Front),
    ("back", Side::Back),
    ("left", Side::Left),
    ("right", Side::Right),
    ("top", Side::Top),
    ("bottom", Side::Bottom),
    ("iso", Side::Iso),
];

pub fn view(keywords: &Keywords) -> PyResult<View> {
    let convention = apply(Convention::OpenGl, keywords, |convention, key, value| match key {
        "convention" => choice(value, &[("opengl", Convention::OpenGl), ("opencv", Convention::OpenCv)]),
        _ => Ok(convention),
    })?;
    apply(View::new(), keywords, |view, key, value| {
        Ok(match key {
            "size" => spread!(view.size(width, height), value),
            "region" => spread!(view.region(x, y, width, height), value),
            "orbit" => spread!(view.orbit(azimuth, elevation), value),
            "view" => view.side(choice(value, SIDES)?),
            "section" => view.section(value.extract()?),
            "explode" => view.explode(value.extract()?),
            "eye" => view.eye(value.extract()?),
            "target" => view.target(value.extract()?),
            "camera" => view.camera(name(value)?),
            "fov" => view.fov(value.extract()?),
            "ortho" => view.ortho(height(value)?),
            "zoom" => view.zoom(value.extract()?),
            "shift" => spread!(view.shift(right, up), value),
            "roll" => view.roll(value.extract()?),
            "camera_to_world" => view.camera_to_world(pose(value)?, convention),
            "world_to_camera" => view.world_to_camera(pose(value)?, convention),
            "convention" => view,
            "intrinsics" => intrinsics(value).map(|[fx, fy, cx, cy]| view.intrinsics(fx, fy, cx, cy))?,
            "projection" => view.projection(transposed(value.extract()?)),
            "hide" => names(value)?.into_iter().fold(view, View::hide),
            "only" => names(value)?.into_iter().fold(view, View::only),
            "clip" => view.clip(name(value)?),
            "time" => view.time(value.extract()?),
            "fps" => view.fps(value.extract()?),
            "hold" => view.hold(value.extract()?),
            "in_place" => view.in_place(value.extract()?),
            "turntable" => view.turntable(value.extract()?),
            "frames" => view.frames(frames(value)?),
            "frame" => value.extract().map(|frame: u32| view.frames(frame..frame.saturating_add(1)))?,
            "pass_" => view.pass(pass(&value.extract::<String>()?)?),
            "picture-side" => view.max_side(value.extract::<f64>()? as u32),
            _ => return unknown(),
        })
    })
}

/// One whose mistakes have been found, as far as they show without a model.
pub fn checked(keywords: &Keywords) -> PyResult<View> {
    let view = view(keywords)?;
    view.check().raise().map(|()| view)
}

/// Whether the view shows all that there is to draw, so that a blank picture is a mistake.
pub fn is_whole(keywords: &Keywords) -> PyResult<bool> {
    Ok(!keywords.contains("region")? && !keywords.contains("frames")?)
}

pub fn pass(name: &str) -> PyResult<Pass> {
    Pass::from_name(name).ok_or_else(|| {
        let names: Vec<_> = Pass::ALL.iter().chain(&[Pass::Strokes]).map(|pass| format!("'{}'", pass.name())).collect();
        ViewError::new_err(format!("there is no pass `{name}`; use one of {}", names.join(", ")))
    })
}

/// Between the library's columns and NumPy's rows.
pub fn transposed(matrix: Matrix) -> Matrix {
    [0, 1, 2, 3].map(|index| matrix.map(|line| line[index]))
}

/// Its last row may be left out.
fn pose(value: &Value) -> PyResult<Matrix> {
    match value.extract::<Vec<[f64; 4]>>()?[..] {
        [x, y, z] => Ok(transposed([x, y, z, [0.0, 0.0, 0.0, 1.0]])),
        [x, y, z, w] => Ok(transposed([x, y, z, w])),
        _ => Err(PyValueError::new_err("it must be 4 by 4, or 3 by 4")),
    }
}

fn intrinsics(value: &Value) -> PyResult<[f64; 4]> {
    match value.extract::<[[f64; 3]; 3]>() {
        Ok([[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]) => Ok([fx, fy, cx, cy]),
        Ok(_) => Err(PyValueError::new_err("it must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew")),
        Err(_) => value.extract(),
    }
}

fn frames(value: &Value) -> PyResult<Range<u32>> {
    let range = value.cast::<PyRange>()?;
    if range.getattr("step")?.extract::<i64>()? != 1 {
        return Err(PyValueError::new_err("its step must be 1"));
    }
    Ok(range.getattr("start")?.extract()?..range.getattr("stop")?.extract()?)
}
