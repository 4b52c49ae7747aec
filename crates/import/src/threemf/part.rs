//! One model part: its objects and its build.

use super::package::{Attributes, Package, Tag, parsed, required};
use super::property::Properties;
use crate::assemble::{Assembler, Corner, localise};
use crate::error::{Fault, damaged};
use crate::import::Import;
use crate::polygon::Triangulator;
use glam::{DAffine3, DVec3};
use inkband_scene::{Mesh, Scene};
use std::collections::HashMap;

/// The extensions that a part may require, by a piece of their namespaces.
const EXTENSIONS: [&str; 4] = ["/core/", "/production/", "/material/", "/trianglesets/"];

/// A mesh, or a group of other objects.
#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// In the scene, with the transform that puts its vertices in place.
    pub mesh: Option<(usize, DAffine3)>,
    pub components: Vec<Use>,
}

/// A build item or a component.
pub(super) struct Use {
    /// The part that holds the object, where it is another.
    pub path: Option<String>,
    /// That part's entry in the archive, once it is looked up.
    pub entry: usize,
    pub id: u32,
    pub transform: DAffine3,
}

/// A part being read.
pub(super) struct Part<'a> {
    scene: &'a mut Scene,
    cutter: &'a mut Triangulator,
    properties: Properties,
    objects: HashMap<u32, Object>,
    build: Vec<Use>,
    open: Open,
}

/// The object whose tags are being read.
#[derive(Default)]
struct Open {
    id: u32,
    object: Object,
    /// The property group and index of triangles that name none.
    group: Option<u32>,
    index: Option<usize>,
    points: Vec<DVec3>,
    mesh: Option<(Assembler, DAffine3)>,
}

impl<'a> Part<'a> {
    pub fn new(scene: &'a mut Scene, cutter: &'a mut Triangulator) -> Self {
        let (properties, objects, build, open) = Default::default();
        Self { scene, cutter, properties, objects, build, open }
    }

    pub fn tag(&mut self, tag: Tag, import: &mut Import) -> Result<(), Fault> {
        match tag {
            Tag::Open("vertex", attributes) => {
                let [x, y, z] = attributes.raw(["x", "y", "z"]);
                self.open.points.push(DVec3::new(required("x", x)?, required("y", y)?, required("z", z)?));
            }
            Tag::Open("triangle", attributes) => self.triangle(&attributes)?,
            Tag::Open("model", attributes) => check_extensions(&attributes)?,
            Tag::Open("object", attributes) => {
                self.open = Open {
                    id: attributes.required("id")?,
                    object: Object { name: attributes.text("name").unwrap_or_default().into(), ..Object::default() },
                    group: attributes.optional("pid")?,
                    index: attributes.optional("pindex")?,
                    ..Open::default()
                };
            }
            Tag::Open("component", attributes) => self.open.object.components.push(used(&attributes, import)?),
            Tag::Open("item", attributes) => self.build.push(used(&attributes, import)?),
            Tag::Open("beamlattice", _) => import.warn("it has a beam lattice, which is not drawn"),
            Tag::Open(name, attributes) => self.properties.tag(name, &attributes, &mut self.scene.materials, import)?,
            Tag::Close("object") => {
                let Open { id, mut object, mesh, .. } = std::mem::take(&mut self.open);
                import.unpack(1, size_of::<Object>())?;
                if let Some((assembler, transform)) = mesh {
                    object.mesh = Some((self.scene.meshes.len(), transform));
                    let primitives = assembler.finish()?;
                    self.scene.meshes.push(Mesh { name: object.name.clone(), primitives, ..Mesh::default() });
                }
                self.objects.insert(id, object);
            }
            Tag::Close(_) => {}
        }
        Ok(())
    }

    fn triangle(&mut self, attributes: &Attributes) -> Result<(), Fault> {
        let [v1, v2, v3, group, p1, p2, p3] = attributes.raw(["v1", "v2", "v3", "pid", "p1", "p2", "p3"]);
        let points = [required("v1", v1)?, required("v2", v2)?, required("v3", v3)?];
        let mut corners = points.map(|point| Corner { point, ..Corner::default() });
        let mut material = 0;
        let open = &mut self.open;
        if let Some((group, first)) = parsed("pid", group)?.or(open.group).zip(parsed("p1", p1)?.or(open.index)) {
            let indices = [first, parsed("p2", p2)?.unwrap_or(first), parsed("p3", p3)?.unwrap_or(first)];
            // The first corner's material stands for the triangle.
            for (corner, index) in corners.iter_mut().zip(indices).rev() {
                let property = self.properties.get(group, index);
                (material, corner.color, corner.uvs[0]) = (property.material, property.color, property.uv);
            }
        }
        let (assembler, _) = open.mesh.get_or_insert_with(|| {
            let (points, transform) = localise(std::mem::take(&mut open.points));
            (Assembler::new(points), transform)
        });
        assembler.polygon(&corners, material, self.cutter).map_err(|fault| fault.at(format_args!("object {}", open.id)))
    }

    /// Its objects by id, and its build items.
    pub fn finish(self, package: &mut Package, import: &mut Import) -> Result<(HashMap<u32, Object>, Vec<Use>), Fault> {
        self.properties.load_textures(&mut self.scene.materials, package, import)?;
        Ok((self.objects, self.build))
    }
}

fn check_extensions(model: &Attributes) -> Result<(), Fault> {
    for prefix in model.text("requiredextensions").unwrap_or_default().split_whitespace().take(64) {
        let namespace = model.text(prefix).unwrap_or(prefix.into());
        if !EXTENSIONS.iter().any(|known| namespace.contains(known)) {
            return Err(Fault::Unsupported(format!("it requires {namespace}, which is not read; export plain meshes")));
        }
    }
    Ok(())
}

fn used(attributes: &Attributes, import: &mut Import) -> Result<Use, Fault> {
    import.unpack(1, size_of::<Use>())?;
    let transform = attributes.text("transform").filter(|text| !text.trim().is_empty()).map(|text| {
        let numbers = text.split_whitespace().take(13).map(|number| number.parse().ok()).collect::<Option<Vec<f64>>>();
        let columns: Option<[f64; 12]> = numbers.and_then(|numbers| numbers.try_into().ok());
        columns.ok_or_else(|| damaged(format!("the transform {text:?} is not 12 numbers")))
    });
    Ok(Use {
        path: attributes.text("path").map(Into::into),
        entry: 0,
        id: attributes.required("objectid")?,
        transform: transform.transpose()?.map_or(DAffine3::IDENTITY, |columns| DAffine3::from_cols_array(&columns)),
    })
}
