//! What a slicer's project keeps beside the model: names, filament colours, and which volumes are no part of the shape.
//!
//! PrusaSlicer and its heirs, Bambu Studio and OrcaSlicer, store a modifier or a support blocker as plain triangles.
//! Only these settings say that it is not to be seen.

use super::package::{Package, Tag, XmlAttributes};
use super::property::color;
use crate::assemble::two_sided;
use crate::error::Fault;
use crate::import::Import;
use crate::text::without_bom;
use glam::Vec4;
use inkband_scene::Material;
use std::collections::{BTreeMap, HashMap};

const MOST_FILAMENTS: usize = 256;

/// What is set on an object, or on a piece of one.
#[derive(Clone, Default)]
pub(super) struct SlicerSettings {
    pub name: String,
    /// From 1; 0 leaves it to the object.
    pub filament: usize,
    pub is_hidden: bool,
}

/// An object of the first model part.
#[derive(Default)]
pub(super) struct SlicerObject {
    pub settings: SlicerSettings,
    /// Bambu Studio's pieces, by the id of the component.
    pub components: HashMap<u32, SlicerSettings>,
    /// PrusaSlicer's, by their first triangle, and with their last.
    volumes: BTreeMap<usize, (usize, SlicerSettings)>,
}

impl SlicerObject {
    pub fn volume(&self, triangle: usize) -> Option<&SlicerSettings> {
        let (_, (last, settings)) = self.volumes.range(..=triangle).next_back()?;
        (triangle <= *last).then_some(settings)
    }
}

/// Empty for a file that is no project.
#[derive(Default)]
pub(super) struct Project {
    pub objects: HashMap<u32, SlicerObject>,
    /// The material of each filament.
    filaments: Vec<u32>,
}

impl Project {
    /// Settings that cannot be read are a warning, since the model can do without them.
    pub fn read(package: &mut Package, materials: &mut Vec<Material>, import: &mut Import) -> Result<Self, Fault> {
        let mut project = Self::default();
        let first = |package: &Package, names: [&'static str; 2]| {
            names.into_iter().find_map(|name| Some((name, package.find(&format!("Metadata/{name}.config")).ok()?)))
        };
        if let Some((name, entry)) = first(package, ["model_settings", "Slic3r_PE_model"]) {
            let objects = objects(package, entry, import).map_err(|fault| fault.at(format_args!("{name}.config")));
            project.objects = import.optional(objects)?.unwrap_or_default();
        }
        if let Some((name, entry)) = first(package, ["project_settings", "Slic3r_PE"]) {
            let text = package.bytes(entry, import).map_err(|fault| fault.at(format_args!("{name}.config")));
            for (number, color) in (1..).zip(filament_colors(&import.optional(text)?.unwrap_or_default())) {
                project.filaments.push(materials.len() as u32);
                materials.push(Material { color: color.with_w(1.0), ..two_sided(format!("filament {number}")) });
            }
        }
        Ok(project)
    }

    /// Of a filament, from 1.
    pub fn material(&self, filament: usize) -> Option<u32> {
        self.filaments.get(filament.checked_sub(1)?).copied()
    }
}

fn objects(package: &mut Package, entry: usize, import: &mut Import) -> Result<HashMap<u32, SlicerObject>, Fault> {
    let (mut objects, mut object, mut piece) = (HashMap::new(), None, None);
    package.xml(entry, import, |tag, import| {
        match (tag, &mut object) {
            (Tag::Open("object", attributes), _) => {
                import.unpack(1, size_of::<SlicerObject>())?;
                object = Some((attributes.required("id")?, SlicerObject::default()));
            }
            (Tag::Open("part" | "volume", attributes), Some(_)) => {
                import.unpack(1, 2 * size_of::<SlicerSettings>())?;
                let triangles = attributes.optional("firstid")?.zip(attributes.optional("lastid")?);
                let is_hidden = hides(&attributes.text("subtype").unwrap_or_default(), import);
                piece = Some((
                    attributes.optional("id")?,
                    triangles,
                    SlicerSettings { is_hidden, ..SlicerSettings::default() },
                ));
            }
            (Tag::Open("metadata", attributes), Some((_, object))) => {
                set(piece.as_mut().map_or(&mut object.settings, |(_, _, settings)| settings), &attributes, import);
            }
            (Tag::Close("part" | "volume"), Some((_, object))) => match piece.take() {
                Some((_, Some((first, last)), settings)) => _ = object.volumes.insert(first, (last, settings)),
                Some((Some(id), None, settings)) => _ = object.components.insert(id, settings),
                _ => {}
            },
            (Tag::Close("object"), _) => objects.extend(object.take()),
            _ => {}
        }
        Ok(())
    })?;
    Ok(objects)
}

fn set(settings: &mut SlicerSettings, metadata: &XmlAttributes, import: &mut Import) {
    let value = metadata.text("value").unwrap_or_default();
    match &*metadata.text("key").unwrap_or_default() {
        "name" => settings.name = value.into(),
        "extruder" => settings.filament = value.parse().unwrap_or(0),
        "modifier" => settings.is_hidden = value == "1",
        "volume_type" => settings.is_hidden = hides(&value, import),
        _ => {}
    }
}

/// Whether a kind of piece, in either slicer's words, is no part of the shape.
fn hides(kind: &str, import: &mut Import) -> bool {
    match kind {
        "negative_part" | "NegativeVolume" => {
            import.warn("it has negative volumes, which are not cut out; export STL from the slicer to see the holes");
            true
        }
        "modifier_part" | "support_blocker" | "support_enforcer" => true,
        "ParameterModifier" | "SupportBlocker" | "SupportEnforcer" => true,
        _ => false,
    }
}

/// Bambu Studio's settings are JSON. PrusaSlicer's are lines, in which an extruder's colour outranks its filament's.
fn filament_colors(settings: &[u8]) -> Vec<Vec4> {
    #[derive(serde::Deserialize)]
    struct Bambu {
        filament_colour: Vec<String>,
    }
    if let Ok(Bambu { filament_colour }) = serde_json::from_slice(without_bom(settings)) {
        return filament_colour.iter().take(MOST_FILAMENTS).map(|text| color(text).unwrap_or(Vec4::ONE)).collect();
    }
    let settings = String::from_utf8_lossy(settings);
    let [extruders, filaments] = ["; extruder_colour =", "; filament_colour ="].map(|key| {
        let list =
            settings.lines().find_map(|line| line.strip_prefix(key)).into_iter().flat_map(|list| list.split(';'));
        list.take(MOST_FILAMENTS).map(|text| color(text.trim().trim_matches('"'))).collect::<Vec<_>>()
    });
    let of = |number| [&extruders, &filaments].into_iter().find_map(|list| *list.get(number)?).unwrap_or(Vec4::ONE);
    (0..extruders.len().max(filaments.len())).map(of).collect()
}
