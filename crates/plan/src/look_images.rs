//! A cache of a look's pattern and matcap images, which survives changes to the rest of the look.

use crate::texture::Channels;
use crate::{PatternImage, Texture};
use inkband_scene::Pixels;
use std::sync::Arc;

#[derive(Debug, Default)]
pub(crate) struct LookImages {
    /// Each with its softness.
    patterns: Vec<Ready<f32, PatternImage>>,
    matcaps: Vec<Ready<(), Texture>>,
}

#[derive(Debug)]
struct Ready<Setting, Made> {
    pixels: Arc<Pixels>,
    setting: Setting,
    made: Arc<Made>,
    is_used: bool,
}

impl LookImages {
    pub fn pattern(&mut self, pixels: &Arc<Pixels>, softness: f32) -> Arc<PatternImage> {
        ready(&mut self.patterns, pixels, softness, || PatternImage::new(pixels, softness))
    }

    pub fn matcap(&mut self, pixels: &Arc<Pixels>) -> Arc<Texture> {
        ready(&mut self.matcaps, pixels, (), || Texture::new(pixels, Channels::Color))
    }

    /// Evicts those that were not used since the last call.
    pub fn sweep(&mut self) {
        self.patterns.retain_mut(|ready| std::mem::take(&mut ready.is_used));
        self.matcaps.retain_mut(|ready| std::mem::take(&mut ready.is_used));
    }
}

fn ready<S: PartialEq, M>(
    kept: &mut Vec<Ready<S, M>>,
    pixels: &Arc<Pixels>,
    setting: S,
    make: impl FnOnce() -> M,
) -> Arc<M> {
    let found = kept.iter().position(|ready| Arc::ptr_eq(&ready.pixels, pixels) && ready.setting == setting);
    let index = found.unwrap_or_else(|| {
        kept.push(Ready { pixels: pixels.clone(), setting, made: Arc::new(make()), is_used: true });
        kept.len() - 1
    });
    kept[index].is_used = true;
    kept[index].made.clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_is_made_once_for_each_softness_and_goes_when_unused() {
        let (mut images, pixels) = (LookImages::default(), Arc::new(Pixels { width: 1, height: 1, rgba: vec![9; 4] }));
        let first = images.pattern(&pixels, 0.0);
        images.sweep();
        assert!(Arc::ptr_eq(&first, &images.pattern(&pixels, 0.0)));
        images.sweep();
        assert!(!Arc::ptr_eq(&first, &images.pattern(&pixels, 0.5)));
        images.sweep();
        assert_eq!(Arc::strong_count(&first), 1);
    }
}
