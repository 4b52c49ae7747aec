//! A look's data for each piece, from the frame that the renderer would draw.

use crate::Error;
use crate::marks::Segment;
use crate::pieces::{MOST_NUMBERED, Piece};
use glam::{DMat3, Mat3, Vec3, Vec4};
use inkband_codecs::encode_png;
use inkband_look::{HeadPart, Look, Style};
use inkband_plan::{AlphaMode, Draw, Flats, Frame, Lighting, LineKind, ShadedMaterial, Texture, TextureMap};
use inkband_scene::{Alpha, Scene};
use inkband_shaders::engine::{Part, RoleCode, SourceCode};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) struct Sheet {
    pub values: Vec<[f32; 4]>,
    /// As PNG.
    pub images: Vec<Vec<u8>>,
    /// One for each piece.
    pub entries: Vec<Value>,
}

struct Writer<'a> {
    scene: &'a Scene,
    look: &'a Look,
    frame: &'a Frame<'a>,
    world: Vec<glam::DAffine3>,
    values: Vec<[f32; 4]>,
    /// Each with its largest level that is read.
    images: Vec<(Arc<Texture>, usize)>,
    /// By the overrides that apply: the style, and a plain material in it.
    styles: HashMap<Vec<usize>, (Style, ShadedMaterial)>,
}

pub(crate) fn describe(
    scene: &Scene,
    look: &Look,
    frame: &Frame,
    pieces: &[Piece],
    marks: &[Vec<Segment>],
) -> Result<Sheet, Error> {
    // Nothing begins at 0, which stands for nothing.
    let (world, values) = (scene.world_transforms(), vec![[0.0; 4]]);
    let mut writer = Writer { scene, look, frame, world, values, images: Vec::new(), styles: HashMap::new() };
    let entries = pieces.iter().zip(marks).map(|(piece, marks)| writer.entry(piece, marks)).collect();
    if writer.values.len() >= MOST_NUMBERED {
        return Err(Error::of(format!("the model is too large to bake: its data has over {MOST_NUMBERED} entries")));
    }
    let images = writer.images.iter().map(|(texture, level)| png(texture, *level)).collect::<Result<_, _>>()?;
    Ok(Sheet { values: writer.values, images, entries })
}

/// With the values that the texture stores: codes, or the square roots of colours.
fn png(texture: &Texture, level: usize) -> Result<Vec<u8>, Error> {
    let level = texture.levels[level];
    let texels = &texture.texels[level.start as usize..][..(level.width * level.height) as usize];
    let bytes =
        texels.iter().flat_map(|texel| [0, 10, 20].map(|shift| (((texel >> shift & 1023) * 255 + 511) / 1023) as u8));
    encode_png(&bytes.collect::<Vec<_>>(), [level.width, level.height]).map_err(Error::of)
}

impl Writer<'_> {
    /// Where they begin.
    fn add(&mut self, values: impl IntoIterator<Item = [f32; 4]>) -> f32 {
        let first = self.values.len();
        self.values.extend(values);
        first as f32
    }

    fn entry(&mut self, piece: &Piece, marks: &[Segment]) -> Value {
        let frame = self.frame;
        let Some(draw) = piece.draw(frame).map(|index| &frame.draws[index]) else {
            return json!({ "at": 0, "image": null, "marks": 0, "joint": null, "figure": false, "casts": true });
        };
        let shaded = &frame.materials[draw.shaded_material as usize];
        let mut part = self.of_role(piece, draw, shaded);
        let image = shaded.flats.as_ref().and_then(|flats| self.flatten(&mut part, shaded, flats));
        let pixel_scale = self.add_streams(&mut part, piece, draw, shaded);
        let ends = marks.as_flattened().iter().flat_map(|point| {
            let [a, b, c] =
                piece.triangles[(point.triangle - piece.first_triangle) as usize].map(|vertex| vertex as f32);
            [
                [a, b, c, point.share],
                [point.weights.x, point.weights.y, point.kind as u32 as f32, point.pixel * pixel_scale],
            ]
        });
        (part.first_mark, part.mark_count) = (self.add(ends), marks.len() as f32);
        json!({
            "at": self.add(part.rows()) as u32,
            "image": image,
            "marks": marks.len(),
            "joint": (part.joint as u32).checked_sub(1),
            "figure": shaded.role.is_figure,
            "casts": part.is_shadowless == 0.0,
        })
    }

    /// How the piece's material differs from a plain one of its style.
    fn of_role(&mut self, piece: &Piece, draw: &Draw, shaded: &ShadedMaterial) -> Part {
        let (scene, look, material) = (self.scene, self.look, &self.scene.materials[draw.material as usize]);
        let nodes = std::iter::successors(Some(piece.node), |&node| scene.nodes[node].parent);
        let names: Vec<&str> = nodes.map(|node| scene.nodes[node].name.as_str()).collect();
        let (style, plain) =
            self.styles.entry(look.matching("", &material.name, &names)).or_insert_with_key(|overrides| {
                let style = look.style(overrides);
                let plain = ShadedMaterial::of_style(&style);
                (style, plain)
            });
        // The shader thins the set's lines itself.
        let is_set = !shaded.role.is_figure && self.frame.materials.iter().any(|other| other.role.is_figure);
        let scenery = style.depth.filter(|_| is_set).map_or(1.0, |depth| depth.scenery_lines);
        let thinning = |kind: LineKind| {
            let width = |material: &ShadedMaterial| Some(material.lines.as_ref()?.pens[kind as usize]?.width);
            let whole = width(plain).map(|width| width * scenery).filter(|&width| width > 0.0);
            whole.map_or(0.0, |whole| 1.0 - width(shaded).unwrap_or(0.0) / whole)
        };
        let role = match shaded.role.head_part {
            Some(HeadPart::Face | HeadPart::Blush) => RoleCode::Face,
            Some(HeadPart::Hair) => RoleCode::Hair,
            Some(HeadPart::Eyes) => RoleCode::Eyes,
            Some(HeadPart::Brows | HeadPart::Mouth) => RoleCode::Feature,
            None if shaded.role.is_crown => RoleCode::Crown,
            None => RoleCode::None,
        };
        let is_blended = material.alpha == Alpha::Blend;
        use LineKind::{Border, Crease, Form, Intersection, Material, Painted, Silhouette};
        Part {
            face_light: shaded.face_light,
            thinning: [Silhouette, Crease, Border, Material].map(thinning).into(),
            more_thinning: [Intersection, Form, Painted].map(thinning).into(),
            highlight: shaded.highlight,
            role: role as u32 as f32,
            is_baked: 1.0,
            is_figure: shaded.role.is_figure.into(),
            is_unlit: (shaded.lighting == Lighting::Unlit && plain.lighting != Lighting::Unlit).into(),
            is_unshadowed: (role != RoleCode::None).into(),
            is_bare: (shaded.screens.is_empty() && !plain.screens.is_empty()).into(),
            is_unhatched: (shaded.hatching.is_none() && plain.hatching.is_some()).into(),
            unlifted: (shaded.shading.lift != plain.shading.lift).into(),
            clearness: if is_blended { (1.0 - shaded.color.w / material.color.w).max(0.0) } else { 0.0 },
            cut: if let (true, AlphaMode::Mask(cut)) = (is_blended, shaded.cover) { cut } else { 0.0 },
            is_shadowless: (role != RoleCode::None && !shaded.casts).into(),
            ..Part::default()
        }
    }

    /// Returns the index of the part's image.
    fn flatten(&mut self, part: &mut Part, shaded: &ShadedMaterial, flats: &Flats) -> Option<usize> {
        let texture = |map: &Option<TextureMap>| map.as_ref().map(|map| Arc::as_ptr(&map.texture));
        let is_own = flats.has_vertex_colors
            && shaded.color.truncate() == flats.painted.color
            && texture(&shaded.color_map) == texture(&flats.painted.map);
        let map = shaded.color_map.as_ref().filter(|_| !is_own);
        let source = match map {
            Some(map) if map.texture.color => SourceCode::Colors,
            Some(_) => SourceCode::Codes,
            None if is_own => SourceCode::Own,
            None => SourceCode::Even,
        };
        let is_bare = |class: usize| shaded.screens.iter().all(|screen| screen.skipped >> class & 1 == 1);
        let classes = flats.classes.iter().enumerate().flat_map(|(index, class)| {
            let is_bare = part.is_bare > 0.0 || !shaded.screens.is_empty() && is_bare(index);
            [class.key.extend(is_bare.into()).to_array(), class.color.extend(0.0).to_array()]
        });
        *part = Part {
            first_class: self.add(classes),
            class_count: flats.classes.len() as f32,
            color: shaded.color.truncate(),
            source: source as u32 as f32,
            light: flats.light,
            sheen: flats.sheen,
            is_coded: flats.is_coded.into(),
            is_grey: flats.is_grey.into(),
            has_vertex_colors: flats.has_vertex_colors.into(),
            has_black: flats.has_black.into(),
            ..*part
        };
        let map = map?;
        let known = self.images.iter().position(|(texture, _)| Arc::ptr_eq(texture, &map.texture));
        Some(known.unwrap_or_else(|| {
            self.images.push((map.texture.clone(), map.first_level));
            self.images.len() - 1
        }))
    }

    /// The joint of a piece's skin that turns its head, and what takes the mesh to eye space there.
    fn carrier(&self, piece: &Piece) -> (Option<usize>, DMat3) {
        let (scene, rig) = (self.scene, self.scene.rigs()[0]);
        let head = rig.humanoid().get("head").copied();
        let skin = scene.nodes[piece.node].skin.map(|skin| &scene.skins[skin].joints);
        let joint = skin.map(|joints| joints.iter().position(|joint| Some(joint.node) == head).unwrap_or(0));
        let to_world = match skin.zip(joint) {
            Some((joints, joint)) => self.world[joints[joint].node] * joints[joint].inverse_bind,
            None => self.world[piece.node],
        };
        (joint, self.frame.model_to_eye.matrix3 * to_world.matrix3)
    }

    /// Returns the length in the mesh of one of the prepared geometry's units.
    fn add_streams(&mut self, part: &mut Part, piece: &Piece, draw: &Draw, shaded: &ShadedMaterial) -> f32 {
        let (frame, (joint, to_eye)) = (self.frame, self.carrier(piece));
        let to_mesh = Some(to_eye.inverse().as_mat3()).filter(Mat3::is_finite).unwrap_or(Mat3::IDENTITY);
        let mut stream = |offset: Option<u32>, change: &dyn Fn(Vec4) -> Vec4| {
            let value = |offset: u32, vertex: u32| frame.geometry.colors[vertex.wrapping_add(offset) as usize];
            let values =
                |offset| piece.vertices.iter().map(move |vertex| change(value(offset, vertex.prepared).into()).into());
            offset.map_or(0.0, |offset| self.add(values(offset)))
        };
        let turn = draw.form.map_or(Mat3::IDENTITY, |form| to_mesh * form.to_eye);
        let is_hair = shaded.role.head_part == Some(HeadPart::Hair);
        part.streams = Vec4::new(
            stream(draw.flats.filter(|_| shaded.flats.is_some()), &|flat| flat),
            stream(draw.form.map(|form| form.normals), &|normal| {
                (turn * normal.truncate() / turn.z_axis.length()).extend(0.0)
            }),
            stream(draw.form.filter(|_| is_hair).map(|form| form.strands), &|strand| strand),
            0.0,
        );
        part.streams.w = self
            .add(piece.vertices.iter().map(|vertex| [vertex.grain.x, vertex.grain.y, vertex.is_on_seam.into(), 0.0]));
        let is_face =
            |draw: &&Draw| frame.materials[draw.shaded_material as usize].role.head_part == Some(HeadPart::Face);
        let head = frame.draws.iter().filter(is_face).find_map(|draw| draw.form).filter(|_| shaded.lifts_brows);
        part.forward = head.map_or(Vec3::ZERO, |head| to_mesh * head.to_eye.z_axis * head.size);
        part.joint = joint.filter(|_| draw.form.is_some() || head.is_some()).map_or(0.0, |joint| joint as f32 + 1.0);
        draw.scale * to_mesh.z_axis.length()
    }
}
