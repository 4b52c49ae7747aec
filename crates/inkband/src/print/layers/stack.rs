//! Which layers a page has, and the frames that they are drawn from.

use super::super::setup::{Setup, numbered};
use crate::reframe::repainted;
use glam::Vec4;
use inkband_look::Color;
use inkband_plan::{Frame, Pass};
use inkband_print::layers::{Blend, Layer};
use inkband_print::{BitDepth, ThresholdArray};

/// What is drawn for one or more layers that follow each other.
pub(in crate::print) enum LayerSource<'a> {
    /// One colour throughout.
    Fill([u8; 3]),
    /// As it is drawn.
    Plain(Frame<'a>),
    /// Flat colour, then the shadows and the highlights that light it.
    Lighting { flat: Frame<'a>, lit: Box<Frame<'a>>, background: Option<Color> },
    /// Greys, then the same through a screen. `solid` is the alpha of full tone.
    Tones { frame: Frame<'a>, screen: ThresholdArray, solid: u8 },
    /// The crop marks.
    Marks,
}

/// From the bottom up.
#[derive(Default)]
pub(in crate::print) struct Stack<'a> {
    pub layers: Vec<Layer>,
    pub sources: Vec<LayerSource<'a>>,
}

impl<'a> Stack<'a> {
    pub fn new(frame: &Frame<'a>, setup: &Setup, background: Option<Color>) -> Self {
        let mut stack = Self::default();
        if let Some(background) = background {
            stack.layer("Paper", Blend::Normal, true);
            stack.sources.push(LayerSource::Fill(background.0));
        }
        stack.add_colors(frame, background);
        stack.add_tones(frame, setup);
        stack.layer("Lines", Blend::Normal, true);
        stack.sources.push(LayerSource::Plain(frame.clone().showing(Pass::Lines)));
        stack
    }

    pub fn add_marks(&mut self) {
        self.layer("Crop marks", Blend::Normal, true);
        self.sources.push(LayerSource::Marks);
    }

    fn layer(&mut self, name: impl Into<String>, blend: Blend, visible: bool) {
        self.layers.push(Layer { name: name.into(), blend, visible });
    }

    /// A look that leaves surfaces bare shows only their paper, and has its colours on hidden layers.
    fn add_colors(&mut self, frame: &Frame<'a>, background: Option<Color>) {
        let bare = frame.materials.iter().all(|shaded| shaded.shading.paint == 0.0);
        let unlined = Frame { capsules: Default::default(), finish: None, ..frame.clone() };
        let unscreened = repainted(&unlined, |shaded| (shaded.screens, shaded.lines) = (Vec::new(), None));
        let mut painted = unscreened.clone();
        if bare {
            self.layer("Base", Blend::Normal, true);
            self.sources
                .push(LayerSource::Plain(Frame { background: Vec4::ZERO, ..unscreened }.showing(Pass::Picture)));
            painted = repainted(&painted, |shaded| {
                *shaded = shaded.clone().in_color();
                shaded.shading.paint = 1.0;
            });
        }
        self.layer("Flat colour", Blend::Normal, !bare);
        self.layer("Shadows", Blend::Multiply, !bare);
        self.layer("Highlights", Blend::Screen, !bare);
        self.sources.push(LayerSource::Lighting {
            flat: painted.clone().showing(Pass::Flat),
            lit: painted.showing(Pass::Picture).into(),
            background,
        });
    }

    /// A pair of layers for each of the look's screens, of which one is shown.
    fn add_tones(&mut self, frame: &Frame<'a>, setup: &Setup) {
        let count = frame.materials.iter().map(|shaded| shaded.screens.len()).fold(1, usize::max);
        for index in 0..count {
            let screens = || frame.materials.iter().filter_map(|shaded| shaded.screens.get(index));
            let blend =
                if screens().next().is_some_and(|screen| screen.multiply) { Blend::Multiply } else { Blend::Normal };
            let alone =
                repainted(frame, |shaded| shaded.screens = shaded.screens.get(index).cloned().into_iter().collect());
            let ruled = screens().any(|screen| screen.mean);
            let screened = setup.depth == BitDepth::Screened || !ruled;
            self.layer(numbered("Greys", index, count), blend, !screened);
            self.layer(numbered("Tones", index, count), blend, screened);
            if ruled {
                let solid = (screens().map(|screen| screen.opacity).fold(0.0, f32::max) * 255.0).round() as u8;
                self.sources.push(LayerSource::Tones {
                    frame: alone.showing(Pass::Tone),
                    screen: setup.screen(index),
                    solid,
                });
            } else {
                let greys = repainted(&alone, |shaded| shaded.screens.iter_mut().for_each(|screen| screen.mean = true));
                self.sources.extend([greys, alone].map(|frame| LayerSource::Plain(frame.showing(Pass::Tone))));
            }
        }
    }
}
