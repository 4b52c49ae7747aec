//! What a look makes of a model's surfaces beyond their materials: the part of a head that each is, whether it is a
//! figure or a crown, its flat colours, and the streams of its vertices that those need.

use crate::extent::Instance;
use crate::flats::{FlatModel, Flattening, Layout, Surface, Survey, root_of_linear};
use crate::forms::{self, Skull};
use crate::geometry::Submesh;
use crate::texture::TextureUsage;
use crate::texture_cache::SkippedLevels;
use crate::{FaceMarks, Geometry, PreparedScene, figures, head, posing, style};
use glam::{DAffine3, DVec3};
use inkband_look::{HeadPart, Look, Style};
use inkband_scene::{Alpha, BindTarget, Material, Pose};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// What a surface is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Role {
    /// Its part of a head, where the look draws faces.
    pub head_part: Option<HeadPart>,
    /// Whether it is a figure.
    pub is_figure: bool,
    /// Whether it is shaded as a crown of leaves.
    pub is_crown: bool,
}

/// One submesh of one instance.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DressedPart {
    pub role: Role,
    /// An index into the flattenings, and how their swatches lie.
    pub flats: Option<(usize, Layout)>,
    /// Offsets, as in a [`Draw`](crate::Draw).
    pub flat_stream: Option<u32>,
    pub form_stream: Option<u32>,
    /// The node that carries its head, and what takes the head's unit sphere to that node's space.
    pub head: Option<(usize, DAffine3)>,
    pub marks: FaceMarks,
    /// The size in its mesh of the bumps that it is smoothed of.
    pub bumps: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Dressing {
    /// For each instance of the scene, shown or not, each of its submeshes.
    pub parts: HashMap<usize, Vec<DressedPart>>,
    pub flattenings: Vec<Flattening>,
    /// The overrides with a `color` that names a swatch.
    pub named: BTreeSet<usize>,
}

/// A model's submeshes, by their first triangles, with their roles.
type SurveyKey = Vec<(u32, Role)>;

type Normals = Vec<[f32; 4]>;

/// What is kept from look to look.
#[derive(Debug, Default)]
pub(crate) struct Wardrobe {
    surveys: HashMap<SurveyKey, Arc<FlatModel>>,
    /// By a submesh's first triangle; `None` if it is no crown.
    crowns: HashMap<u32, Option<Normals>>,
    /// Likewise, for the share that was last asked for.
    smoothed: HashMap<u32, (f32, Option<(Normals, f32)>)>,
    /// How many of the geometry's colours are the model's own. The streams follow them.
    own_colors: Option<usize>,
}

/// A submesh of an instance at rest, with its style.
struct Worn<'a> {
    node: usize,
    part: &'a Submesh,
    to_model: DAffine3,
    style: usize,
    dressed: DressedPart,
}

/// Streams for the end of the geometry's colours. One that several instances share is added once.
struct Streams {
    first: usize,
    values: Vec<[f32; 4]>,
    known: HashMap<(u32, Option<usize>), Option<u32>>,
}

impl Streams {
    fn add(&mut self, first_vertex: u32, values: &[[f32; 4]]) -> u32 {
        self.values.extend(values);
        ((self.first + self.values.len() - values.len()) as u32).wrapping_sub(first_vertex)
    }

    /// `key` is the first vertex, and the flattening if it is for one.
    fn shared(&mut self, key: (u32, Option<usize>), values: impl FnOnce() -> Option<Vec<[f32; 4]>>) -> Option<u32> {
        let offset = self.known.get(&key).copied().unwrap_or_else(|| Some(self.add(key.0, &values()?)));
        self.known.insert(key, offset);
        offset
    }
}

impl PreparedScene {
    /// `style_of` gives the index among `styles` for a material on a node.
    pub(crate) fn dress(
        &mut self,
        styles: &[Style],
        style_of: &HashMap<[usize; 2], usize>,
        skipped: &SkippedLevels,
        look: &Look,
    ) -> Dressing {
        let for_palette = look.palette.as_ref().is_some_and(|palette| palette.from_model > 0);
        let first = *self.wardrobe.own_colors.get_or_insert(self.geometry.colors.len());
        let (mut dressing, mut streams) =
            (Dressing::default(), Streams { first, values: Vec::new(), known: HashMap::new() });
        let is_dressed = |style: &Style| {
            style.flats.is_some() || style.faces.is_some() || style.depth.is_some() || !style.colors.is_empty()
        };
        if for_palette || look.contact_shadow.is_some() || styles.iter().any(is_dressed) {
            // Forms are made from the normals at rest.
            self.set_pose(None);
            let (scene, shapes, mut instances) =
                (self.scene.clone(), std::mem::take(&mut self.shapes), self.instances.clone());
            let (rest, figures) = (scene.rest(), figures::figures(&scene));
            posing::place(&mut instances, &shapes, &scene, &rest);
            let mut flattening_of = HashMap::new();
            for instances in instances.chunk_by(|a, b| scene.rig_of(a.node) == scene.rig_of(b.node)) {
                let (is_figure, to_model) =
                    (figures[scene.rig_of(instances[0].node)], head::to_model(&scene, instances[0].node, &rest));
                let wear = |&Instance { node, shape, to_world }: &Instance| {
                    shapes[shape].parts.iter().map(move |part| {
                        let style = style_of[&[node, part.material]];
                        let role = role(part, &styles[style], is_figure);
                        Worn {
                            node,
                            part,
                            to_model: to_model * to_world,
                            style,
                            dressed: DressedPart { role, ..DressedPart::default() },
                        }
                    })
                };
                let mut worn: Vec<Worn> = instances.iter().flat_map(wear).collect();
                self.shape_head(&mut worn, &rest, &mut streams);
                self.shape_crowns(&mut worn, styles, &mut streams);
                self.smooth(&mut worn, styles, &mut streams);
                let is_flattened = |style: usize| styles[style].flats.is_some() || !styles[style].colors.is_empty();
                if for_palette || worn.iter().any(|own| is_flattened(own.style)) {
                    let model = self.survey(&worn, skipped);
                    for own in &mut worn {
                        let index = *flattening_of.entry((Arc::as_ptr(&model), own.style)).or_insert_with(|| {
                            let named = |index| _ = dressing.named.insert(index);
                            dressing.flattenings.push(Flattening::new(model.clone(), &styles[own.style], named));
                            dressing.flattenings.len() - 1
                        });
                        let (flattening, vertices) = (&dressing.flattenings[index], own.part.vertices(&self.geometry));
                        if is_flattened(own.style) {
                            own.dressed.flats = flattening.layout(own.part).map(|layout| (index, layout));
                            own.dressed.flat_stream = streams
                                .shared((vertices.start, Some(index)), || flattening.stream(own.part, vertices.len()));
                        }
                    }
                }
                worn.iter().for_each(|own| dressing.parts.entry(own.node).or_default().push(own.dressed));
            }
            self.shapes = shapes;
        }
        if self.geometry.colors[first..] != streams.values {
            self.geometry.colors.splice(first.., streams.values);
            self.restamp();
        }
        dressing
    }

    fn shape_head(&self, worn: &mut [Worn], rest: &Pose, streams: &mut Streams) {
        let placed = |own: &Worn| own.to_model.as_affine3a();
        let fit = |wanted: HeadPart| {
            let parts = worn.iter().filter(|own| own.dressed.role.head_part == Some(wanted));
            Skull::fit(&self.geometry, &parts.map(|own| (own.part, placed(own))).collect::<Vec<_>>())
        };
        let Some(skull) = fit(HeadPart::Face).or_else(|| fit(HeadPart::Hair)) else { return };
        let rig = self.scene.rigs()[self.scene.rig_of(worn[0].node)];
        let bone = rig.humanoid().get("head").map(|bone| rig.first + bone);
        for own in worn.iter_mut().filter(|own| own.dressed.role.head_part.is_some()) {
            let first_joint = |skin: usize| self.scene.skins[skin].joints[0].node;
            let carrier = self.scene.nodes[own.node].skin.map_or(own.node, |skin| bone.unwrap_or(first_joint(skin)));
            let sphere = DAffine3::from_translation(skull.centre.as_dvec3())
                * DAffine3::from_scale(DVec3::splat(skull.radius.into()));
            let to_carrier = (head::to_model(&self.scene, carrier, rest) * rest.world[carrier]).inverse() * sphere;
            own.dressed.head = Some((carrier, to_carrier)).filter(|_| to_carrier.is_finite());
            let normals = match own.dressed.role.head_part.filter(|_| own.dressed.head.is_some()) {
                Some(HeadPart::Face | HeadPart::Blush) => skull.face(&self.geometry, &(own.part, placed(own))),
                Some(HeadPart::Hair) => skull.hair(&self.geometry, &(own.part, placed(own))),
                _ => continue,
            };
            if own.dressed.role.head_part == Some(HeadPart::Face) && own.part.head_part.is_some() {
                let (scene, face) = (&self.scene, (own.part, placed(own)));
                let binds = rig.body.expressions.get("aa").into_iter().flat_map(|open| &open.binds);
                let primitive =
                    scene.nodes[own.node].mesh.map(|mesh| &scene.meshes[mesh].primitives[own.part.primitive]);
                let morphs = binds
                    .filter(|bind| rig.first + bind.node == own.node)
                    .filter_map(|bind| primitive?.morphs.get(bind.morph));
                let (morphs, first): (Vec<_>, _) = (morphs.collect(), own.part.vertices(&self.geometry).start);
                let lowered = |vertex: u32| {
                    let source = own.part.sources.get((vertex - first) as usize);
                    morphs.iter().filter_map(|morph| morph.positions.get(*source? as usize)).map(|by| -by.y).sum()
                };
                let mouth = (!morphs.is_empty()).then(|| skull.mouth(&self.geometry, &face, lowered)).flatten();
                own.dressed.marks = FaceMarks { nose: skull.nose(&self.geometry, &face), mouth };
            }
            own.dressed.form_stream = Some(streams.add(own.part.vertices(&self.geometry).start, &normals));
        }
    }

    fn shape_crowns(&mut self, worn: &mut [Worn], styles: &[Style], streams: &mut Streams) {
        for own in worn.iter_mut().filter(|own| styles[own.style].depth.is_some_and(|depth| depth.crowns)) {
            let (geometry, part, material) = (&self.geometry, own.part, &self.scene.materials[own.part.material]);
            let cut_out = material.alpha != Alpha::Opaque && material.color_texture.is_some();
            if own.dressed.role == Role::default() && self.scene.nodes[own.node].skin.is_none() {
                let crown = || forms::is_crown(geometry, part, cut_out).then(|| forms::crown(geometry, part));
                let normals = self.wardrobe.crowns.entry(part.triangles.start).or_insert_with(crown);
                own.dressed.form_stream = normals.as_ref().and_then(|normals| {
                    streams.shared((part.vertices(geometry).start, None), || Some(normals.clone()))
                });
                own.dressed.role.is_crown = normals.is_some();
            }
        }
    }

    fn smooth(&mut self, worn: &mut [Worn], styles: &[Style], streams: &mut Streams) {
        for own in worn.iter_mut().filter(|own| own.dressed.form_stream.is_none() && own.part.rest.is_none()) {
            let (geometry, part, style) = (&self.geometry, own.part, &styles[own.style]);
            let Some(share) =
                style.flats.map(|flats| flats.smoothing).filter(|&share| share > 0.0 && style.normal_maps.is_none())
            else {
                continue;
            };
            let kept = self.wardrobe.smoothed.entry(part.triangles.start).or_default();
            if kept.0 != share {
                *kept = (share, forms::smoothed(geometry, part, share));
            }
            if let Some((normals, size)) = &kept.1 {
                own.dressed.form_stream =
                    streams.shared((part.vertices(geometry).start, None), || Some(normals.clone()));
                own.dressed.bumps = *size;
            }
        }
    }

    fn survey(&mut self, worn: &[Worn], skipped: &SkippedLevels) -> Arc<FlatModel> {
        let mut placed = BTreeMap::<u32, (&Worn, f32)>::new();
        worn.iter()
            .filter(|own| !own.part.triangles.is_empty())
            .for_each(|own| placed.entry(own.part.triangles.start).or_insert((own, 0.0)).1 += 1.0);
        let key: SurveyKey = placed.iter().map(|(&first, (own, _))| (first, own.dressed.role)).collect();
        if let Some(known) = self.wardrobe.surveys.get(&key) {
            return known.clone();
        }
        let materials = &self.scene.materials;
        let reads = placed.values().map(|(own, _)| &materials[own.part.material]).flat_map(|material| {
            let usages = [Some(TextureUsage::Color), style::alpha_channel(material)];
            usages.into_iter().filter_map(|usage| material.color_texture.zip(usage))
        });
        self.textures.load(&self.scene.images, reads, skipped);
        let surface = |&(own, count): &(&Worn<'_>, f32)| {
            let material = &materials[own.part.material];
            let texture = material.color_texture.and_then(|texture| {
                let alpha = style::alpha_channel(material).and_then(|usage| self.textures.map(Some(texture), usage));
                Some((
                    self.textures.map(Some(texture), TextureUsage::Color)?,
                    self.scene.images[texture.image].size,
                    alpha,
                ))
            });
            (material, texture, count)
        };
        let corners = |(own, _): &(&Worn, f32)| {
            let (to_model, clusters) = (
                own.to_model,
                &self.geometry.clusters[own.part.clusters.start as usize..own.part.clusters.end as usize],
            );
            clusters
                .iter()
                .map(move |cluster| crate::extent::world_box(&to_model, cluster))
                .flat_map(|(centre, extent)| [centre - extent, centre + extent])
        };
        let (low, high) = crate::cluster::bounds(placed.values().flat_map(corners).map(|corner| corner.as_vec3()));
        let surfaces = placed.values().map(|entry| {
            let (own, (material, texture, count)) = (entry.0, surface(entry));
            Surface {
                part: own.part,
                role: own.dressed.role,
                floor: if own.dressed.role.is_figure { f32::MIN } else { low.y + 0.12 * (high.y - low.y) },
                is_outline: texture.is_none() && is_outline(&self.geometry, own.part, material),
                to_model: own.to_model.as_affine3a(),
                weight: count * if material.alpha == Alpha::Blend { material.color.w.clamp(0.05, 1.0) } else { 1.0 },
                color: root_of_linear(material.color.truncate().min(glam::Vec3::ONE)),
                texture,
                moves: material.binds.iter().any(|bind| !matches!(bind.target, BindTarget::Color(..))),
            }
        });
        let model = Arc::new(FlatModel::new(Survey::new(&self.geometry, &surfaces.collect::<Vec<_>>())));
        self.wardrobe.surveys.insert(key, model.clone());
        model
    }
}

fn role(part: &Submesh, style: &Style, is_figure: bool) -> Role {
    Role {
        head_part: style.faces.and_then(|faces| faces.part.unwrap_or(part.head_part)),
        is_figure: style.depth.and_then(|depth| depth.figure).unwrap_or(is_figure),
        is_crown: false,
    }
}

/// Whether a submesh is a dark shell, inside out, by which a model has an outline of its own.
fn is_outline(geometry: &Geometry, part: &Submesh, material: &Material) -> bool {
    let is_inside_out = || {
        let (mut volume, mut area, mut opening) = (0.0, 0.0, glam::Vec3::ZERO);
        for [a, b, c] in part.triangles.clone().map(|triangle| geometry.corners(triangle as usize)) {
            let face = (b - a).cross(c - a);
            (volume, area, opening) = (volume + a.dot(face), area + face.length(), opening + face);
        }
        volume < 0.0 && opening.length() < 0.2 * area
    };
    material.color.truncate().max_element() < 0.04 && (part.one_sided || !material.double_sided && is_inside_out())
}
