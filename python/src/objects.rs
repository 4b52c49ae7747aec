//! Scenes from memory, as `../inkband/objects.py` has checked them. Matrices come by columns.

use crate::{arrays::items, error::Raise, model::Model, work::run};
use inkband::objects::{self, Alpha, Changes, Wrap};
use inkband::{Matrix, Placed, Scene};
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes};
use std::sync::Arc;

#[pyclass(frozen, module = "inkband._native")]
pub struct Texture(objects::Texture);

#[pymethods]
impl Texture {
    #[new]
    fn new(width: u32, height: u32, rgba: &[u8]) -> Self {
        Self(objects::Texture::new(width, height, rgba.into()))
    }

    /// The same pixels, lying otherwise.
    fn laid(&self, wrap: [String; 2], nearest: bool, transform: [[f32; 2]; 3]) -> PyResult<Self> {
        let [u, v] = wrap.map(|wrap| match wrap.as_str() {
            "repeat" => Ok(Wrap::Repeat),
            "clamp" => Ok(Wrap::Clamp),
            "mirror" => Ok(Wrap::Mirror),
            _ => Err(PyValueError::new_err(format!("`wrap` must be 'repeat', 'clamp' or 'mirror', not {wrap:?}"))),
        });
        Ok(Self(self.0.clone().wrap([u?, v?]).nearest(nearest).transform(transform)))
    }
}

/// The Rust value within one of the package's own objects.
fn texture(own: &Bound<PyAny>) -> PyResult<Option<objects::Texture>> {
    if own.is_none() {
        return Ok(None);
    }
    Ok(Some(own.getattr("_native")?.cast::<Texture>()?.get().0.clone()))
}

#[derive(FromPyObject)]
struct Material {
    name: String,
    color: [f32; 4],
    #[pyo3(from_py_with = texture)]
    texture: Option<objects::Texture>,
    alpha: String,
    cutoff: f32,
    emission: [f32; 3],
    #[pyo3(from_py_with = texture)]
    emission_texture: Option<objects::Texture>,
    #[pyo3(from_py_with = texture)]
    normal_texture: Option<objects::Texture>,
    normal_strength: f32,
    double_sided: bool,
    unlit: bool,
}

impl Material {
    fn material(self) -> PyResult<objects::Material> {
        let alpha = match self.alpha.as_str() {
            "opaque" => Alpha::Opaque,
            "mask" => Alpha::Mask(self.cutoff),
            "blend" => Alpha::Blend,
            other => Err(PyValueError::new_err(format!("`alpha` must be 'opaque', 'mask' or 'blend', not {other:?}")))?,
        };
        let material = objects::Material::new(self.name).color(self.color).alpha(alpha).unlit(self.unlit);
        let material = material.emission(self.emission, self.emission_texture).double_sided(self.double_sided);
        let material = self.texture.into_iter().fold(material, objects::Material::texture);
        Ok(self.normal_texture.into_iter().fold(material, |own, map| own.normal_texture(map, self.normal_strength)))
    }
}

#[pyclass(frozen, module = "inkband._native")]
pub struct Mesh(Arc<inkband::Mesh>);

#[pymethods]
impl Mesh {
    /// `arrays` are its vertices, faces, normals, uvs, colours, faces' materials, joints and weights.
    #[new]
    fn new(
        arrays: [PyBackedBytes; 8],
        materials: Vec<Material>,
        morphs: Vec<(String, PyBackedBytes)>,
        deformable: bool,
    ) -> PyResult<Self> {
        let [vertices, faces, normals, uvs, colors, slots, joints, weights] = &arrays;
        let materials = materials.into_iter().map(Material::material).collect::<PyResult<Vec<_>>>()?;
        let mesh = inkband::Mesh::new(items(vertices)?, items(faces)?).normals(items(normals)?).uvs(items(uvs)?);
        let mut mesh = mesh.linear_colors(items(colors)?).materials(materials, items(slots)?).deformable(deformable);
        if !joints.is_empty() {
            mesh = mesh.weights(items(joints)?.into_iter().zip(items(weights)?));
        }
        for (name, offsets) in morphs {
            mesh = mesh.morph(name, items(&offsets)?);
        }
        Ok(Self(Arc::new(mesh)))
    }
}

#[derive(FromPyObject)]
pub struct Lamp {
    kind: String,
    color: [f32; 3],
    cone: [f32; 2],
    range: Option<f32>,
}

impl Lamp {
    fn lamp(&self) -> PyResult<objects::Lamp> {
        let lamp = match self.kind.as_str() {
            "sun" => objects::Lamp::sun(self.color),
            "point" => objects::Lamp::point(self.color),
            "spot" => objects::Lamp::spot(self.color, self.cone[0], self.cone[1]),
            other => Err(PyValueError::new_err(format!("a lamp must be a 'sun', 'point' or 'spot', not {other:?}")))?,
        };
        Ok(self.range.map_or(lamp, |range| lamp.range(range)))
    }
}

fn mesh(own: &Bound<PyAny>) -> PyResult<Option<Arc<inkband::Mesh>>> {
    if own.is_none() {
        return Ok(None);
    }
    Ok(Some(own.getattr("_native")?.cast::<Mesh>()?.get().0.clone()))
}

/// Its matrix comes apart, with those of all the others.
#[derive(FromPyObject)]
pub struct Object {
    name: String,
    parent: Option<usize>,
    #[pyo3(from_py_with = mesh)]
    mesh: Option<Arc<inkband::Mesh>>,
    joints: Vec<usize>,
    lamp: Option<Lamp>,
    bone: Option<String>,
}

impl Object {
    fn object((own, matrix): (Self, Matrix)) -> PyResult<objects::Object> {
        let Self { name, parent, mesh, joints, lamp, bone } = own;
        let object = objects::Object::new(name).matrix(matrix).joints(joints);
        let object = parent.into_iter().fold(object, objects::Object::parent);
        let object = bone.into_iter().fold(mesh.iter().fold(object, objects::Object::mesh), objects::Object::bone);
        Ok(lamp.map(|lamp| lamp.lamp()).transpose()?.into_iter().fold(object, objects::Object::lamp))
    }
}

/// Each model has its name, its objects and their matrices. One without a name is alone, and in no scene.
#[pyfunction]
pub fn build_objects(
    py: Python,
    models: Vec<(Option<String>, Vec<Object>, PyBackedBytes)>,
    earlier: Option<&Model>,
) -> PyResult<Model> {
    let placed = |(name, objects, matrices): (Option<String>, Vec<Object>, PyBackedBytes)| {
        Ok((name, objects.into_iter().zip(items(&matrices)?).map(Object::object).collect::<PyResult<Vec<_>>>()?))
    };
    let models = models.into_iter().map(placed).collect::<PyResult<Vec<_>>>()?;
    let earlier = earlier.map(|model| model.0.clone());
    run(py, None, move |_| {
        let later =
            |model: inkband::Model| Model(earlier.iter().fold(model, |model, earlier| model.with_flats_of(earlier)));
        let mut scene = Scene::new();
        for (name, objects) in models {
            let model = inkband::Model::from_objects(objects).raise()?;
            let Some(name) = name else { return Ok(later(model)) };
            scene = scene.model(Placed::new(&model).name(name));
        }
        scene.build().raise().map(later)
    })
}

#[pyfunction]
pub fn change_objects(
    model: &Model,
    matrices: (Vec<usize>, PyBackedBytes),
    vertices: Vec<(usize, PyBackedBytes, PyBackedBytes)>,
    lamps: Vec<(usize, Lamp)>,
    hidden: Vec<(usize, bool)>,
) -> PyResult<Model> {
    let placed = matrices.0.into_iter().zip(items(&matrices.1)?);
    let mut changes = placed.fold(Changes::new(), |changes, (object, matrix)| changes.matrix(object, matrix));
    for (object, positions, normals) in vertices {
        changes = changes.vertices(object, items(&positions)?, items(&normals)?);
    }
    for (object, lamp) in lamps {
        changes = changes.lamp(object, lamp.lamp()?);
    }
    let changes = hidden.into_iter().fold(changes, |changes, (object, hidden)| changes.hidden(object, hidden));
    model.0.changed(changes).raise().map(Model)
}
