//! The masks of a PSD, read back from the file.

use inkband::print::{Job, Page};
use inkband::*;
use std::{collections::HashMap, fs};

/// 127 mm at 40 dpi.
const SIDE: usize = 200;

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.0.split_off(..count).unwrap()
    }

    fn number(&mut self, bytes: usize) -> usize {
        self.bytes(bytes).iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }

    fn counted(&mut self) -> &'a [u8] {
        let count = self.number(4);
        self.bytes(count)
    }
}

/// Each layer's alpha over the whole page, by its name.
fn alphas(psd: &[u8]) -> HashMap<String, Vec<u8>> {
    let mut file = Reader(&psd[26..]);
    let _ = (file.counted(), file.counted(), file.bytes(8));
    let count = (file.number(2) as i16).unsigned_abs();
    let record = |_| {
        let (bounds, _) = ([(); 4].map(|()| file.number(4)), file.number(2));
        let (lengths, _) = ([(); 4].map(|()| file.number(6) & 0xffff_ffff), file.bytes(12));
        let name = &file.counted()[8..];
        (String::from_utf8_lossy(&name[1..=usize::from(name[0])]).into_owned(), bounds, lengths)
    };
    let records: Vec<_> = (0..count).map(record).collect();
    let layer = |(name, [top, left, bottom, right], lengths): (String, [usize; 4], [usize; 4])| {
        let channels = lengths.map(|length| file.bytes(length));
        let (mut packed, mut values) = (Reader(&channels[3][2 + 2 * (bottom - top)..]), Vec::new());
        while !packed.0.is_empty() {
            match packed.number(1) {
                count @ ..128 => values.extend(packed.bytes(count + 1)),
                count => values.extend(packed.bytes(1).repeat(257 - count)),
            }
        }
        let mut page = vec![0; SIDE * SIDE];
        for (y, row) in (top..bottom).zip(values.chunks((right - left).max(1))) {
            page[y * SIDE + left..][..row.len()].copy_from_slice(row);
        }
        (name, page)
    };
    records.into_iter().map(layer).collect()
}

/// Prints a diagonal row of squares, each 10 pixels wide and in front of a quarter of the last. Gives the layers, and
/// how many steps the job took.
fn printed(count: usize, greys: bool) -> (HashMap<String, Vec<u8>>, usize) {
    let corners = [[0.0, 0.0, 0.0], [0.0, -10.0, 0.0], [10.0, -10.0, 0.0], [10.0, 0.0, 0.0]];
    let square = Model::from_meshes([Mesh::new(corners, [[0, 1, 2], [0, 2, 3]])]).unwrap();
    let scene = (0..count).fold(Scene::new(), |scene, index| {
        let along = 5.0 * index as f64;
        scene.model(Placed::new(&square).name(format!("m{index}")).ground(false).position([
            along,
            -along,
            along / 50.0,
        ]))
    });
    let view = View::new().eye([100.0, -100.0, 500.0]).target([100.0, -100.0, 0.0]).ortho(Some(SIDE as f64));
    let (job, folder) = (Job::new().page(Page::new(127.0, 127.0)).dpi(40).greys(greys), tempfile::tempdir().unwrap());
    let (path, look, mut steps) = (folder.path().join("a.psd"), Look::named("comic").unwrap(), 0);
    let step = |_| {
        steps += 1;
        Ok(())
    };
    job.write(&mut Renderer::new(), &scene.build().unwrap(), &look, &view, &path, step).unwrap();
    (alphas(&fs::read(path).unwrap()), steps)
}

#[test]
fn many_models_take_no_more_drawings_than_a_few_and_each_has_its_mask() {
    for greys in [false, true] {
        let (layers, steps) = printed(36, greys);
        assert_eq!(steps, printed(4, greys).1);
        for model in 0..36 {
            let covers = |model: usize, pixel: usize| {
                model < 36 && [pixel % SIDE, pixel / SIDE].iter().all(|at| (5 * model..5 * model + 10).contains(at))
            };
            let seen = (0..SIDE * SIDE).map(|pixel| 255 * u8::from(covers(model, pixel) && !covers(model + 1, pixel)));
            assert!(seen.eq(layers[&format!("Mask: m{model}")].iter().copied()), "{model}, greys: {greys}");
        }
    }
}
