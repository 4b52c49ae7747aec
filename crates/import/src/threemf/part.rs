//! One model part: its objects and its build.

use super::package::{Package, Tag, XmlAttributes, parsed, required};
use super::paint;
use super::property::Properties;
use super::slicer::{Project, SlicerObject};
use crate::assemble::{MeshBuilder, PolygonCorner, recenter};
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
    pub components: Vec<ObjectRef>,
}

/// A build item or a component.
pub(super) struct ObjectRef {
    /// The part that holds the object, where it is another.
    pub path: Option<String>,
    /// That part's entry in the archive, once it is looked up.
    pub entry: usize,
    pub id: u32,
    pub transform: DAffine3,
    /// What a slicer's project calls it here, if anything.
    pub name: String,
    /// From a slicer's project, for the triangles that have none.
    pub material: Option<u32>,
}

/// A part being read.
pub(super) struct ModelPart<'a> {
    scene: &'a mut Scene,
    triangulator: &'a mut Triangulator,
    project: &'a Project,
    /// The project's ids are those of the first part alone.
    is_first: bool,
    properties: Properties,
    objects: HashMap<u32, Object>,
    build: Vec<ObjectRef>,
    open: OpenObject<'a>,
    /// Its unit of length, in millimetres.
    pub unit: f64,
}

/// The object whose tags are being read.
#[derive(Default)]
struct OpenObject<'a> {
    id: u32,
    object: Object,
    /// The property group and index of triangles that name none.
    group: Option<u32>,
    index: Option<usize>,
    printed: Option<&'a SlicerObject>,
    /// Slices have vertices too.
    is_in_mesh: bool,
    triangles: usize,
    points: Vec<DVec3>,
    mesh: Option<(MeshBuilder, DAffine3)>,
    /// The code of each painted triangle, with its index in `mesh`.
    paint: Vec<(usize, String)>,
}

impl<'a> ModelPart<'a> {
    pub fn new(scene: &'a mut Scene, triangulator: &'a mut Triangulator, project: &'a Project, is_first: bool) -> Self {
        let (properties, objects, build, open) = Default::default();
        Self { scene, triangulator, project, is_first, properties, objects, build, open, unit: 1.0 }
    }

    pub fn tag(&mut self, tag: Tag, import: &mut Import) -> Result<(), Fault> {
        match tag {
            Tag::Open("vertex", attributes) if self.open.is_in_mesh => {
                let [x, y, z] = attributes.raw(["x", "y", "z"]);
                self.open.points.push(DVec3::new(required("x", x)?, required("y", y)?, required("z", z)?));
            }
            Tag::Open("triangle", attributes) if self.open.is_in_mesh => self.triangle(&attributes, import)?,
            Tag::Open("mesh", _) => self.open.is_in_mesh = true,
            Tag::Close("mesh") => self.open.is_in_mesh = false,
            Tag::Open("booleanshape", _) => import.warn("it has boolean shapes, which are not drawn; export a mesh"),
            Tag::Open("displacementmesh", _) => import.warn("it has displaced meshes, which are not drawn"),
            Tag::Open("model", attributes) => {
                check_extensions(&attributes)?;
                self.unit = unit(&attributes, import);
            }
            Tag::Open("object", attributes) => {
                let id = attributes.required("id")?;
                self.open = OpenObject {
                    id,
                    printed: self.printed(id),
                    object: Object { name: attributes.text("name").unwrap_or_default().into(), ..Object::default() },
                    group: attributes.optional("pid")?,
                    index: attributes.optional("pindex")?,
                    ..OpenObject::default()
                };
            }
            Tag::Open("component", attributes) => self.component(used(&attributes, import)?, import)?,
            Tag::Open("item", attributes) => self.item(used(&attributes, import)?, import)?,
            Tag::Open("beamlattice", _) => import.warn("it has a beam lattice, which is not drawn"),
            Tag::Open(name, attributes) => self.properties.tag(name, &attributes, &mut self.scene.materials, import)?,
            Tag::Close("object") => {
                let OpenObject { id, mut object, mesh, paint, .. } = std::mem::take(&mut self.open);
                import.unpack(1, size_of::<Object>())?;
                if let Some((mut builder, transform)) = mesh {
                    if !paint.is_empty() {
                        paint::apply(&mut builder, &paint, self.project, import)?;
                    }
                    object.mesh = Some((self.scene.meshes.len(), transform));
                    let primitives = builder.finish()?;
                    self.scene.meshes.push(Mesh { name: object.name.clone(), primitives, ..Mesh::default() });
                }
                self.objects.insert(id, object);
            }
            Tag::Close(_) => {}
        }
        Ok(())
    }

    fn printed(&self, id: u32) -> Option<&'a SlicerObject> {
        self.project.objects.get(&id).filter(|_| self.is_first)
    }

    fn item(&mut self, mut item: ObjectRef, import: &mut Import) -> Result<(), Fault> {
        let settings = self.printed(item.id).map(|printed| printed.settings.clone()).unwrap_or_default();
        import.unpack(settings.name.len(), 1)?;
        (item.name, item.material) = (settings.name, self.project.material(settings.filament.max(1)));
        self.build.push(item);
        Ok(())
    }

    fn component(&mut self, mut component: ObjectRef, import: &mut Import) -> Result<(), Fault> {
        let settings = self.open.printed.and_then(|printed| printed.components.get(&component.id));
        let settings = settings.cloned().unwrap_or_default();
        import.unpack(settings.name.len(), 1)?;
        (component.name, component.material) = (settings.name, self.project.material(settings.filament));
        self.open.object.components.extend((!settings.is_hidden).then_some(component));
        Ok(())
    }

    fn triangle(&mut self, attributes: &XmlAttributes, import: &mut Import) -> Result<(), Fault> {
        let keys = ["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", "slic3rpe:mmu_segmentation"];
        let [v1, v2, v3, group, p1, p2, p3, bambu_paint, prusa_paint] = attributes.raw(keys);
        let open = &mut self.open;
        let volume = open.printed.and_then(|printed| printed.volume(open.triangles));
        open.triangles += 1;
        if volume.is_some_and(|volume| volume.is_hidden) {
            return Ok(());
        }
        let points = [required("v1", v1)?, required("v2", v2)?, required("v3", v3)?];
        let mut corners = points.map(|point| PolygonCorner { point, ..PolygonCorner::default() });
        let mut paint = bambu_paint.or(prusa_paint).filter(|_| self.project.material(1).is_some());
        let mut material = volume.and_then(|volume| self.project.material(volume.filament)).unwrap_or(0);
        if let Some((group, first)) = parsed("pid", group)?.or(open.group).zip(parsed("p1", p1)?.or(open.index)) {
            paint = None;
            let indices = [first, parsed("p2", p2)?.unwrap_or(first), parsed("p3", p3)?.unwrap_or(first)];
            // The first corner's material stands for the triangle.
            for (corner, index) in corners.iter_mut().zip(indices).rev() {
                let property = self.properties.get(group, index);
                (material, corner.color, corner.uvs[0]) = (property.material, property.color, property.uv);
            }
        }
        let (builder, _) = open.mesh.get_or_insert_with(|| {
            let (points, transform) = recenter(std::mem::take(&mut open.points));
            (MeshBuilder::new(points), transform)
        });
        if let Some(code) = paint {
            import.unpack(1, size_of::<(usize, String)>())?;
            open.paint.push((builder.materials.len(), code.into()));
        }
        builder
            .polygon(&corners, material, self.triangulator)
            .map_err(|fault| fault.at(format_args!("object {}", open.id)))
    }

    /// Its objects by id, and its build items.
    pub fn finish(
        self,
        package: &mut Package,
        import: &mut Import,
    ) -> Result<(HashMap<u32, Object>, Vec<ObjectRef>), Fault> {
        self.properties.load_textures(&mut self.scene.materials, package, import)?;
        Ok((self.objects, self.build))
    }
}

/// In millimetres.
fn unit(model: &XmlAttributes, import: &mut Import) -> f64 {
    match model.text("unit").unwrap_or_default().trim() {
        "micron" => 0.001,
        "" | "millimeter" => 1.0,
        "centimeter" => 10.0,
        "inch" => 25.4,
        "foot" => 304.8,
        "meter" => 1000.0,
        other => {
            import.warn(format!("its unit {other:?} is not one of 3MF's, and is taken for millimetres"));
            1.0
        }
    }
}

fn check_extensions(model: &XmlAttributes) -> Result<(), Fault> {
    for prefix in model.text("requiredextensions").unwrap_or_default().split_whitespace().take(64) {
        let namespace = model.text(prefix).unwrap_or(prefix.into());
        if !EXTENSIONS.iter().any(|known| namespace.contains(known)) {
            return Err(Fault::Unsupported(format!("it requires {namespace}, which is not read; export plain meshes")));
        }
    }
    Ok(())
}

fn used(attributes: &XmlAttributes, import: &mut Import) -> Result<ObjectRef, Fault> {
    import.unpack(1, size_of::<ObjectRef>())?;
    let transform = attributes.text("transform").filter(|text| !text.trim().is_empty()).map(|text| {
        let numbers = text.split_whitespace().take(13).map(|number| number.parse().ok()).collect::<Option<Vec<f64>>>();
        let columns: Option<[f64; 12]> = numbers.and_then(|numbers| numbers.try_into().ok());
        columns.ok_or_else(|| damaged(format!("the transform {text:?} is not 12 numbers")))
    });
    Ok(ObjectRef {
        path: attributes.text("path").map(Into::into),
        entry: 0,
        name: String::new(),
        material: None,
        id: attributes.required("objectid")?,
        transform: transform.transpose()?.map_or(DAffine3::IDENTITY, |columns| DAffine3::from_cols_array(&columns)),
    })
}
