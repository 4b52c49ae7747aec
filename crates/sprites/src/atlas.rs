//! Frames in order, and their places on pages.

use crate::{
    Rect, Sprite,
    pack::{self, Packing},
    sprite::FLAT,
};
use std::{collections::HashMap, ops::Range};

/// One clip from one direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// Unlike any other of the sheet.
    pub name: String,
    /// Whether it starts again at its end.
    pub looped: bool,
    /// Among all of the sheet's frames.
    pub frames: Range<usize>,
}

/// Gathers animations, and keeps equal frames once.
#[derive(Debug, Default)]
pub struct AtlasBuilder {
    /// Each with its number, in the order in which they came.
    sprites: HashMap<Sprite, usize>,
    frames: Vec<usize>,
    animations: Vec<Animation>,
}

/// How frames are laid on pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtlasLayout {
    /// Whole frames in rows, in place of trimmed ones packed tightly.
    pub grid: bool,
    /// Pixels round each frame that repeat its edge.
    pub padding: u32,
    /// The most pixels along a page; at least a frame's side with its padding.
    pub max_side: u32,
}

/// What a page shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    /// The pictures.
    Colors,
    /// Their normals.
    Normals,
}

/// A rectangle of a page, which one or more frames show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtlasRegion {
    sprite: usize,
    pub page: usize,
    pub on_page: Rect,
    pub in_frame: Rect,
}

/// Frames on pages.
#[derive(Debug)]
pub struct Atlas {
    /// Of an untrimmed frame.
    pub size: [u32; 2],
    /// Each page's width and height.
    pub pages: Vec<[u32; 2]>,
    /// In the order in which they came.
    pub animations: Vec<Animation>,
    pub(crate) regions: Vec<AtlasRegion>,
    /// Each frame's region.
    pub(crate) frames: Vec<usize>,
    sprites: Vec<Sprite>,
    padding: u32,
}

impl AtlasBuilder {
    /// Adds an animation of at least one frame.
    pub fn add(&mut self, name: String, looped: bool, sprites: impl IntoIterator<Item = Sprite>) {
        let first = self.frames.len();
        for sprite in sprites {
            let next = self.sprites.len();
            self.frames.push(*self.sprites.entry(sprite).or_insert(next));
        }
        self.animations.push(Animation { name, looped, frames: first..self.frames.len() });
    }

    /// Lays out frames that were cut from pictures of this size.
    pub fn lay_out(self, size: [u32; 2], AtlasLayout { grid, padding, max_side }: AtlasLayout) -> Atlas {
        let mut numbered: Vec<(Sprite, usize)> = self.sprites.into_iter().collect();
        numbered.sort_by_key(|(_, number)| *number);
        let sprites: Vec<Sprite> = numbered.into_iter().map(|(sprite, _)| sprite).collect();
        let padded = |rect: Rect| [rect.w + 2 * padding, rect.h + 2 * padding];
        let whole = Rect { x: 0, y: 0, w: size[0], h: size[1] };
        let (Packing { placements, pages }, shown, frames) = if grid {
            let runs: Vec<usize> = self.animations.iter().map(|animation| animation.frames.len()).collect();
            let cells = (0..self.frames.len()).collect();
            (pack::grid(padded(whole), &runs, max_side), self.frames, cells)
        } else {
            let boxes: Vec<[u32; 2]> = sprites.iter().map(|sprite| padded(sprite.rect)).collect();
            (pack::tight(&boxes, max_side), (0..sprites.len()).collect(), self.frames)
        };
        let regions = placements.iter().zip(shown).map(|(placement, sprite)| {
            let in_frame = if grid { whole } else { sprites[sprite].rect };
            let on_page = Rect { x: placement.x + padding, y: placement.y + padding, ..in_frame };
            AtlasRegion { sprite, page: placement.page, on_page, in_frame }
        });
        Atlas { size, pages, animations: self.animations, regions: regions.collect(), frames, sprites, padding }
    }
}

impl Atlas {
    /// How many frames all animations have together.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// Whether nothing shows in any frame.
    pub fn is_blank(&self) -> bool {
        self.sprites.iter().all(|sprite| sprite.colors.iter().all(|pixel| pixel[3] == 0))
    }

    /// Whether it has [`PageKind::Normals`].
    pub fn has_normals(&self) -> bool {
        self.sprites.iter().any(|sprite| !sprite.normals.is_empty())
    }

    /// A page's pixels, as straight RGBA. Padding, and what trimming took from a cell, repeat the sprite's edge.
    pub fn paint(&self, page: usize, layer: PageKind) -> Vec<u8> {
        let [width, height] = self.pages[page].map(|side| side as usize);
        let mut pixels = vec![if layer == PageKind::Normals { FLAT } else { [0; 4] }; width * height];
        for &AtlasRegion { sprite, on_page, in_frame, .. } in self.regions.iter().filter(|region| region.page == page) {
            let Sprite { rect, colors, normals } = &self.sprites[sprite];
            let source = if layer == PageKind::Normals { normals } else { colors };
            let (left, top) = (on_page.x + rect.x - in_frame.x, on_page.y + rect.y - in_frame.y);
            for y in on_page.y - self.padding..on_page.y + on_page.h + self.padding {
                let row = y.saturating_sub(top).min(rect.h - 1) as usize * rect.w as usize;
                for x in on_page.x - self.padding..on_page.x + on_page.w + self.padding {
                    pixels[y as usize * width + x as usize] =
                        source[row + x.saturating_sub(left).min(rect.w - 1) as usize];
                }
            }
        }
        pixels.into_flattened()
    }
}
