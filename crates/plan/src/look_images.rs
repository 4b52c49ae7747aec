//! A cache of a look's pattern and matcap images, which survives changes to the rest of the look.

use crate::texture::TextureUsage;
use crate::{PatternImage, Texture};
use inkband_scene::Pixels;
use std::sync::Arc;

#[derive(Debug, Default)]
pub(crate) struct LookImages {
    /// Each with its softness.
    patterns: Vec<CachedImage<f32, PatternImage>>,
    matcaps: Vec<CachedImage<(), Texture>>,
}

#[derive(Debug)]
struct CachedImage<Setting, Made> {
    pixels: Arc<Pixels>,
    setting: Setting,
    made: Arc<Made>,
    is_used: bool,
}

impl LookImages {
    pub fn pattern(&mut self, pixels: &Arc<Pixels>, softness: f32) -> Arc<PatternImage> {
        get_or_make(&mut self.patterns, pixels, softness, || PatternImage::new(pixels, softness))
    }

    pub fn matcap(&mut self, pixels: &Arc<Pixels>) -> Arc<Texture> {
        get_or_make(&mut self.matcaps, pixels, (), || Texture::new(pixels, TextureUsage::Color))
    }

    /// Evicts those that were not used since the last call.
    pub fn evict_unused(&mut self) {
        self.patterns.retain_mut(|cached| std::mem::take(&mut cached.is_used));
        self.matcaps.retain_mut(|cached| std::mem::take(&mut cached.is_used));
    }
}

fn get_or_make<S: PartialEq, M>(
    kept: &mut Vec<CachedImage<S, M>>,
    pixels: &Arc<Pixels>,
    setting: S,
    make: impl FnOnce() -> M,
) -> Arc<M> {
    let found = kept.iter().position(|cached| Arc::ptr_eq(&cached.pixels, pixels) && cached.setting == setting);
    let index = found.unwrap_or_else(|| {
        kept.push(CachedImage { pixels: pixels.clone(), setting, made: Arc::new(make()), is_used: true });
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
        images.evict_unused();
        assert!(Arc::ptr_eq(&first, &images.pattern(&pixels, 0.0)));
        images.evict_unused();
        assert!(!Arc::ptr_eq(&first, &images.pattern(&pixels, 0.5)));
        images.evict_unused();
        assert_eq!(Arc::strong_count(&first), 1);
    }
}
