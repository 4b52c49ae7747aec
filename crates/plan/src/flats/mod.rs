//! Flat colours and tones. A [`Survey`] finds a model's swatches once; a style gives each a paint; and those are written
//! into a copy of each painted texture and a stream of the other vertices, so that shading only looks them up.

mod canvas;
mod color;
mod paints;
mod patches;
mod regions;
mod sorting;
mod survey;
mod swatches;

pub(crate) use color::{ramp, root_of_linear};
pub(crate) use paints::{Paint, UNSCREENED, paints};
pub(crate) use survey::{Surface, Survey};

use crate::geometry::Submesh;
use crate::style::linear;
use crate::{Flats, MOST_CLASSES, Screen, ShadedMaterial, Texture, TextureMap, Tinted, ToneClass};
use glam::{Vec3, Vec4};
use inkband_look::Style;
use std::sync::{Arc, Mutex, PoisonError};
use survey::PartSurvey;

/// A survey, and the flattened textures that were last made from it.
#[derive(Debug)]
pub(crate) struct FlatModel {
    pub survey: Survey,
    textures: Mutex<Vec<(TextureKey, Arc<Texture>)>>,
}

/// The canvas, the width of the largest level that is read, the value of each swatch, and the strength.
type TextureKey = (usize, u32, Vec<Vec4>, Option<f32>);

impl FlatModel {
    pub fn new(survey: Survey) -> Self {
        Self { survey, textures: Mutex::default() }
    }

    /// Drops the textures that no material holds.
    pub fn evict_unused(&self) {
        self.textures
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|(_, texture)| Arc::strong_count(texture) > 1);
    }

    fn texture(&self, key: TextureKey, map: &TextureMap) -> Arc<Texture> {
        let mut textures = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = textures.iter().find(|(known, _)| *known == key) {
            return known.clone();
        }
        let (canvas, cells) = &self.survey.canvases[key.0];
        let texture = Arc::new(canvas.flattened(map, cells, &key.2, key.3));
        textures.push((key, texture.clone()));
        texture
    }
}

/// One model in one style.
#[derive(Debug)]
pub(crate) struct Flattening {
    pub model: Arc<FlatModel>,
    pub paints: Vec<Paint>,
    /// For each swatch, its code; or its colour, and how far that replaces the surface's own.
    values: Vec<Vec4>,
    /// Each with its place in the style's `colors`, if it has screens of its own. Empty unless values are codes.
    classes: Vec<(ToneClass, Option<usize>)>,
    strength: f32,
    tint: Vec3,
}

/// How the swatches lie on the submeshes of one shaded material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    /// One swatch throughout.
    Even(u8),
    /// In the vertices, and on a canvas if there is one.
    Mixed(Option<usize>),
    /// Nowhere: each pixel takes the tone of the swatch that is nearest to its colour.
    Loose,
}

impl Flattening {
    pub fn new(model: Arc<FlatModel>, style: &Style, is_figure: bool, named: impl FnMut(usize)) -> Self {
        let (paints, strength) =
            (paints(&model.survey, style, is_figure, named), style.flats.map_or(0.0, |flats| flats.strength));
        let (classes, values) = match paints.iter().all(|paint| paint.tone.is_some()) {
            true => paints::coded(&paints),
            false => {
                (Vec::new(), paints.iter().map(|paint| paint.color.extend(f32::from(paint.tone.is_some()))).collect())
            }
        };
        Self { model, paints, values, classes, strength, tint: linear(style.shading.tint) }
    }

    /// `None` if it keeps its own colours.
    pub fn layout(&self, part: &Submesh) -> Option<Layout> {
        let own = self.model.survey.parts.get(&part.triangles.start)?;
        let is_plain_color = |swatch: &u8| {
            let Paint { tone, screens, .. } = self.paints[usize::from(*swatch)];
            tone.is_none() && screens.is_none_or(|place| place == UNSCREENED)
        };
        if self.classes.is_empty() && (own.is_loose || own.is_gradient && own.shares.keys().all(is_plain_color)) {
            return None;
        }
        Some(match own.of_vertex[..] {
            _ if own.is_loose => Layout::Loose,
            [swatch] if swatch != PartSurvey::PAINTED && self.weight(swatch) == 1.0 => Layout::Even(swatch),
            _ => Layout::Mixed(own.canvas),
        })
    }

    fn weight(&self, swatch: u8) -> f32 {
        self.values[usize::from(swatch)].w.max(self.strength)
    }

    /// The stream of a submesh with so many vertices, if it needs one: see [`Draw::flats`](crate::Draw::flats).
    pub fn stream(&self, part: &Submesh, vertices: usize) -> Option<Vec<[f32; 4]>> {
        let own = self.model.survey.parts.get(&part.triangles.start)?;
        let tint = if self.classes.is_empty() { self.tint } else { Vec3::ONE };
        let value = |&swatch: &u8| match self.values.get(usize::from(swatch)) {
            Some(value) => (value.truncate() * tint).extend(self.weight(swatch)).to_array(),
            None => [0.0; 4],
        };
        let is_needed = own.of_vertex != [PartSurvey::PAINTED] && matches!(self.layout(part)?, Layout::Mixed(_));
        is_needed.then(|| own.of_vertex.iter().cycle().take(vertices).map(value).collect())
    }

    /// Flattens a material. `screens` are those of each of the style's `colors`.
    pub fn apply(&self, shaded: &mut ShadedMaterial, layout: Layout, style: &Style, screens: &[Vec<Screen>]) {
        let is_coded = !self.classes.is_empty();
        let mut flats = Flats {
            painted: Tinted { color: shaded.color.truncate(), map: shaded.color_map.clone() },
            grading: [shaded.shading.lift, shaded.shading.saturation],
            is_grey: is_coded,
            is_coded,
            has_vertex_colors: !is_coded,
            classes: Vec::new(),
            has_black: self.paints.iter().any(|paint| paint.tone == Some(1.0)),
            light: style.flats.map_or(Vec3::ONE, |flats| linear(flats.on_black)),
            sheen: style.flats.map_or(0.0, |flats| flats.sheen),
        };
        let mut own_screens: Vec<Option<usize>> = Vec::new();
        match layout {
            Layout::Even(swatch) => {
                let paint = self.paints[usize::from(swatch)];
                (shaded.color, shaded.color_map) = ((paint.color * self.tint).extend(shaded.color.w), None);
                (flats.has_vertex_colors, flats.has_black) = (false, paint.tone == Some(1.0));
                own_screens.push(paint.screens);
            }
            Layout::Loose => {
                let swatches = self.model.survey.swatches.iter().zip(&self.paints).take(MOST_CLASSES);
                let class = |(swatch, paint): (&swatches::Swatch, &Paint)| {
                    (ToneClass { key: swatch.color * self.tint, color: paint.color * self.tint }, paint.screens)
                };
                (flats.classes, own_screens) = swatches.map(class).unzip();
                (flats.has_vertex_colors, flats.is_coded) = (true, false);
            }
            Layout::Mixed(canvas) => {
                let flattened = |(canvas, map): (usize, &TextureMap)| TextureMap {
                    texture: self.texture(canvas, map),
                    first_level: 0,
                    ..map.clone()
                };
                let map = canvas.zip(shaded.color_map.as_ref()).map(flattened);
                let keeps_own = !is_coded && self.strength < 1.0;
                shaded.color_map = map.or(shaded.color_map.take().filter(|_| keeps_own));
                if is_coded {
                    shaded.color = Vec3::ONE.extend(shaded.color.w);
                }
                (flats.classes, own_screens) = self.classes().into_iter().unzip();
            }
        }
        if is_coded {
            (shaded.shading.lift, shaded.shading.saturation) = (0.0, 1.0);
        }
        shaded.screens = screens_by_class(&shaded.screens, screens, &own_screens);
        shaded.flats = Some(flats);
    }

    fn texture(&self, canvas: usize, map: &TextureMap) -> Arc<Texture> {
        let strength = self.classes.is_empty().then_some(self.strength);
        let stored = |value: &Vec4| root_of_linear(value.truncate()).extend(value.w);
        self.model.texture((canvas, map.levels()[0].width, self.values.iter().map(stored).collect(), strength), map)
    }

    /// Colours need classes only to tell which have screens of their own.
    fn classes(&self) -> Vec<(ToneClass, Option<usize>)> {
        let mut classes = self.classes.clone();
        if classes.is_empty() && self.paints.iter().any(|paint| paint.screens.is_some()) {
            classes.extend(
                self.paints
                    .iter()
                    .map(|paint| (ToneClass { key: paint.color * self.tint, color: paint.color }, paint.screens)),
            );
            classes.sort_by_key(|(_, screens)| screens.is_none());
            classes.truncate(MOST_CLASSES);
        }
        classes.iter_mut().for_each(|(class, _)| class.color *= self.tint);
        classes
    }
}

/// The screens of all classes, each printed only in its own. `own` is each class's place among `of_colors`.
fn screens_by_class(usual: &[Screen], of_colors: &[Vec<Screen>], own: &[Option<usize>]) -> Vec<Screen> {
    if own.iter().all(Option::is_none) {
        return usual.to_vec();
    }
    let places = std::iter::once(None).chain((0..of_colors.len()).map(Some)).filter(|place| own.contains(place));
    let of_place = |place: Option<usize>| {
        let skipped = own.iter().enumerate().map(|(class, own)| u32::from(*own != place) << class).sum();
        place.map_or(usual, |place| &of_colors[place]).iter().map(move |screen| Screen { skipped, ..screen.clone() })
    };
    places.flat_map(of_place).collect()
}
