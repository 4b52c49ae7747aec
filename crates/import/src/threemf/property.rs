//! The groups of materials, colours and texture coordinates that triangles pick from.

use super::package::{Package, XmlAttributes};
use crate::assemble::{from_srgb, two_sided};
use crate::error::Fault;
use crate::import::Import;
use glam::{Vec2, Vec4};
use inkband_scene::{Alpha, Filter, Material, TextureRef, Wrap};
use std::collections::HashMap;

/// Of a multi-property or a composite; later ones are not read.
const MOST_LAYERS: usize = 8;

/// What one entry of a group gives a corner.
#[derive(Clone, Copy, Default)]
pub(super) struct Property {
    pub material: u32,
    pub color: Option<Vec4>,
    pub uv: Option<Vec2>,
}

/// A texture, whose image is read after the part's XML.
struct TextureResource {
    path: String,
    material: usize,
    wrap: [Wrap; 2],
    /// `None` where the file leaves the choice.
    magnify: Option<Filter>,
}

/// One part's groups.
#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Vec<Property>>,
    textures: Vec<TextureResource>,
    /// The material made for each texture's id.
    textured: HashMap<u32, u32>,
    /// The group being read: its id, its texture's material or the group that it mixes from, and the groups that it
    /// layers or the entries that it mixes.
    open: (u32, u32, Vec<u32>),
}

impl Properties {
    /// Plain white for an entry that is missing, or of a kind that is not read.
    pub fn get(&self, group: u32, index: usize) -> Property {
        self.groups.get(&group).and_then(|group| group.get(index)).copied().unwrap_or_default()
    }

    pub fn tag(
        &mut self,
        name: &str,
        attributes: &XmlAttributes,
        materials: &mut Vec<Material>,
        import: &mut Import,
    ) -> Result<(), Fault> {
        let text = |key| attributes.text(key).unwrap_or_default();
        let numbers = |key| text(key).split_whitespace().take(MOST_LAYERS).map(|n| n.parse().unwrap_or(0)).collect();
        let property = match name {
            "basematerials" | "colorgroup" | "texture2dgroup" | "multiproperties" => {
                let texture = attributes.optional("texid")?.and_then(|id: u32| self.textured.get(&id).copied());
                self.open = (attributes.required("id")?, texture.unwrap_or(0), numbers("pids"));
                return Ok(());
            }
            "compositematerials" => {
                self.open = (attributes.required("id")?, attributes.required("matid")?, numbers("matindices"));
                return Ok(());
            }
            "composite" => {
                let shares = text("values");
                let shares = shares.split_whitespace().map(|share| share.parse().unwrap_or(0.0));
                let base = |&index: &u32| materials[self.get(self.open.1, index as usize).material as usize].color;
                let color = mixture(self.open.2.iter().map(base).zip(shares.chain(std::iter::repeat(0.0))));
                Property { color: Some(color), ..Property::default() }
            }
            "texture2d" => {
                import.unpack(1, size_of::<Material>())?;
                self.textured.insert(attributes.required("id")?, materials.len() as u32);
                self.textures.push(TextureResource {
                    path: text("path").into(),
                    material: materials.len(),
                    wrap: ["tilestyleu", "tilestylev"].map(|key| wrap(&text(key))),
                    magnify: match &*text("filter") {
                        "nearest" => Some(Filter::Nearest),
                        "linear" => Some(Filter::Linear),
                        _ => None,
                    },
                });
                materials.push(two_sided(text("path").into()));
                return Ok(());
            }
            "base" => {
                import.unpack(1, size_of::<Material>())?;
                let color = color(&text("displaycolor")).unwrap_or(Vec4::ONE);
                // Several programs write an alpha of 0 on what they show as solid.
                let alpha = if color.w > 0.0 && color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque };
                materials.push(Material { color, alpha, ..two_sided(text("name").into()) });
                Property { material: materials.len() as u32 - 1, ..Property::default() }
            }
            "color" => Property { color: color(&text("color")).map(|color| color.with_w(1.0)), ..Property::default() },
            "tex2coord" => {
                let uv = Vec2::new(attributes.required("u")?, attributes.required("v")?);
                Property { material: self.open.1, uv: Some(uv), color: None }
            }
            "multi" => {
                let indices: Vec<u32> = numbers("pindices");
                let top = self.open.2.len().saturating_sub(1);
                self.open
                    .2
                    .last()
                    .map(|&group| self.get(group, indices.get(top).map_or(0, |&i| i as usize)))
                    .unwrap_or_default()
            }
            _ => return Ok(()),
        };
        import.unpack(1, size_of::<Property>())?;
        self.groups.entry(self.open.0).or_default().push(property);
        Ok(())
    }

    pub fn load_textures(
        self,
        materials: &mut [Material],
        package: &mut Package,
        import: &mut Import,
    ) -> Result<(), Fault> {
        for TextureResource { path, material, wrap, magnify } in self.textures {
            let bytes = package.find(&path).and_then(|entry| package.bytes(entry, import));
            let image = bytes.and_then(|bytes| import.images.add(&path, bytes.into(), &import.options.limits));
            let texture = import.optional(image)?.map(|image| {
                let magnify = magnify.unwrap_or_else(|| import.images.filter(image));
                TextureRef { wrap, magnify, ..TextureRef::new(image) }
            });
            materials[material].color_texture = texture;
        }
        Ok(())
    }
}

/// Colours mixed by their shares, or evenly where all of those are zero.
fn mixture(parts: impl Iterator<Item = (Vec4, f32)>) -> Vec4 {
    let sum: Vec4 = parts.map(|(color, share)| color.with_w(1.0) * share.max(1e-9)).sum();
    sum / sum.w
}

fn wrap(style: &str) -> Wrap {
    match style {
        "mirror" => Wrap::Mirror,
        "clamp" | "none" => Wrap::Clamp,
        _ => Wrap::Repeat,
    }
}

/// `#RRGGBB` or `#RRGGBBAA`, in sRGB.
pub(super) fn color(text: &str) -> Option<Vec4> {
    let digits = text.trim().strip_prefix('#')?;
    let rgba = match (digits.len(), u32::from_str_radix(digits, 16).ok()?) {
        (6, rgb) => rgb << 8 | 255,
        (8, rgba) => rgba,
        _ => return None,
    };
    Some(from_srgb(Vec4::from_array(rgba.to_be_bytes().map(f32::from)) / 255.0))
}
