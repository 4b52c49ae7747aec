//! Several passes of one drawing, as arrays.

use crate::{
    arrays::{Array, items},
    error::Raise,
    keywords::{Keywords, Value, apply},
    look::Look,
    model::Model,
    renderer::{Renderer, last_warnings},
    view::{self, transposed},
    work::{run, run_writing},
};
use inkband::{Matrix, Pass, Picture, Stroke, StrokePoint};
use pyo3::{exceptions::PyValueError, prelude::*};
use std::path::PathBuf;

/// The library's passes without their pixels, which have become arrays.
#[pyclass(frozen, module = "inkband._native")]
pub struct Passes(inkband::Passes);

/// Its matrices are lists of rows.
#[derive(IntoPyObject)]
struct Camera {
    size: (u32, u32),
    world_to_camera: Matrix,
    camera_to_world: Matrix,
    projection: Matrix,
    file_to_world: Matrix,
    intrinsics: Option<[[f64; 3]; 3]>,
    near: f64,
    far: f64,
}

#[derive(IntoPyObject)]
struct Part {
    node: String,
    material: String,
    model: String,
    color: (u8, u8, u8),
}

/// The points of all strokes, one stroke after another.
#[derive(IntoPyObject)]
struct Points {
    points: Array,
    widths: Array,
    colors: Array,
    depths: Array,
    positions: Array,
}

/// The arrays by their passes' names, the rest, and warnings.
type Drawn = (Vec<(&'static str, Array)>, Passes, Vec<String>);

#[pyfunction]
pub fn passes(
    py: Python,
    renderer: &Renderer,
    model: &Model,
    look: &Look,
    names: Vec<String>,
    keywords: &Keywords,
) -> PyResult<Drawn> {
    let wanted = names.iter().map(|name| view::pass(name)).collect::<PyResult<Vec<_>>>()?;
    let (view, is_whole) = (view::checked(keywords)?, view::is_whole(keywords)?);
    let (renderer, model, look) = (renderer.clone(), model.0.clone(), look.0.clone());
    run(py, renderer.threads, move |_| {
        renderer.lend(|renderer| {
            let mut passes = renderer.passes(&model, &look, &view, &wanted).raise()?;
            let mut warnings = last_warnings(renderer);
            let blank = wanted.iter().filter(|&&pass| is_whole && passes.is_blank(pass));
            let why = "nothing in view differs from the background";
            warnings.extend(blank.map(|pass| format!("the pass `{}` is blank: {why}", pass.name())));
            Ok((take_arrays(&mut passes), Passes(passes), warnings))
        })
    })
}

fn take_arrays(passes: &mut inkband::Passes) -> Vec<(&'static str, Array)> {
    let (size, [width, height]) = (passes.size, passes.size.map(|side| side as usize));
    let data = [
        passes.depth.take().map(|depth| (Pass::Depth, Array::new(depth, &[height, width]))),
        passes.normal.take().map(|normal| (Pass::Normal, Array::new(normal.into_flattened(), &[height, width, 3]))),
        passes.id.take().map(|id| (Pass::Id, Array::new(id, &[height, width]))),
    ];
    let pictures = passes.pictures.drain(..).map(|(pass, picture)| (pass, Array::rgba(picture.into_rgba(), size)));
    pictures.chain(data.into_iter().flatten()).map(|(pass, array)| (pass.name(), array)).collect()
}

#[pymethods]
impl Passes {
    fn camera(&self) -> Camera {
        let camera = self.0.camera;
        Camera {
            size: camera.size.into(),
            world_to_camera: transposed(camera.world_to_camera),
            camera_to_world: transposed(camera.camera_to_world),
            projection: transposed(camera.projection),
            file_to_world: transposed(camera.file_to_world),
            intrinsics: camera.intrinsics().map(|[fx, fy, cx, cy]| [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]),
            near: camera.near,
            far: camera.far,
        }
    }

    fn ids(&self) -> Vec<(u32, Part)> {
        let part = |inkband::Part { id, node, material, model, color, .. }| {
            (id, Part { node, material, model, color: color.into() })
        };
        self.0.parts.iter().cloned().map(part).collect()
    }

    /// Each stroke's kind and number of points, and the points.
    fn strokes(&self) -> (Vec<(&'static str, usize)>, Points) {
        let strokes: &[Stroke] = self.0.strokes.as_deref().unwrap_or_default();
        let all: Vec<&StrokePoint> = strokes.iter().flat_map(|stroke| &stroke.points).collect();
        let points = Points {
            points: Array::new(all.iter().flat_map(|point| point.at).collect(), &[all.len(), 2]),
            widths: Array::new(all.iter().map(|point| point.width).collect(), &[all.len()]),
            colors: Array::new(all.iter().flat_map(|point| point.color).collect(), &[all.len(), 3]),
            depths: Array::new(all.iter().map(|point| point.depth).collect(), &[all.len()]),
            positions: Array::new(all.iter().flat_map(|point| point.position).collect(), &[all.len(), 3]),
        };
        (strokes.iter().map(|stroke| (stroke.kind, stroke.points.len())).collect(), points)
    }

    /// `arrays` has the bytes of each pass that is pixels, by its name.
    fn save(&self, py: Python, arrays: &Keywords, path: PathBuf) -> PyResult<()> {
        let passes = apply(self.0.clone(), arrays, put_back)?;
        run_writing(py, None, move |_| passes.save(path).raise())
    }
}

fn put_back(mut passes: inkband::Passes, name: &str, array: &Value) -> PyResult<inkband::Passes> {
    let (pass, bytes, [width, height]) = (view::pass(name)?, array.extract::<&[u8]>()?, passes.size);
    if bytes.len() != width as usize * height as usize * if pass == Pass::Normal { 12 } else { 4 } {
        return Err(PyValueError::new_err("its size has changed"));
    }
    match pass {
        Pass::Depth => passes.depth = Some(items(bytes)?),
        Pass::Normal => passes.normal = Some(items(bytes)?),
        Pass::Id => passes.id = Some(items(bytes)?),
        _ => passes.pictures.push((pass, Picture::from_rgba(width, height, bytes.into()).raise()?)),
    }
    Ok(passes)
}
