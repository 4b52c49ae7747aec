use crate::*;
use inkband_sprites::PageKind;
use serde_json::Value;

fn rect(value: &Value) -> [usize; 4] {
    ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap() as usize)
}

/// Each frame's name, page and entry.
fn entries(atlas: &Atlas) -> Vec<(String, usize, Value)> {
    let of =
        |page| json(atlas, page)["frames"].as_object().unwrap().clone().into_iter().map(move |(k, v)| (k, page, v));
    let mut entries: Vec<_> = (0..atlas.pages.len()).flat_map(of).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries
}

fn pixel(atlas: &Atlas, page: usize, layer: PageKind) -> impl Fn(usize, usize) -> [u8; 4] + use<> {
    let (rgba, width) = (atlas.paint(page, layer), atlas.pages[page][0] as usize);
    move |x, y| {
        assert!(x < width);
        rgba.as_chunks().0[y * width + x]
    }
}

fn layouts() -> impl Iterator<Item = AtlasLayout> {
    let sizes = [(0, 24), (0, 4096), (1, 60), (2, 4096), (5, 34), (3, 100)];
    [false, true]
        .into_iter()
        .flat_map(move |grid| sizes.map(|(padding, max_side)| AtlasLayout { grid, padding, max_side }))
}

#[test]
fn every_frame_comes_back_whole_from_pages_within_the_limit() {
    let frames: Vec<_> = (0..40).map(numbered).collect();
    for layout in layouts() {
        let atlas = atlas(&[("a", frames[..17].to_vec()), ("b", frames[17..].to_vec())], layout);
        assert!(atlas.pages.iter().flatten().all(|side| (1..=layout.max_side).contains(side)), "{layout:?}");
        assert_eq!((atlas.pages.len() > 1, entries(&atlas).len()), (layout.max_side <= 100, 40), "{layout:?}");
        for ((name, page, entry), frame) in entries(&atlas).iter().zip(&frames) {
            let ([x, y, w, h], [left, top, ..]) = (rect(&entry["frame"]), rect(&entry["spriteSourceSize"]));
            let (pixel, mut back) = (pixel(&atlas, *page, PageKind::Colors), vec![[0; 4]; 24 * 20]);
            for (u, v) in (0..w * h).map(|at| (at % w, at / w)).filter(|(u, v)| pixel(x + u, y + v)[3] > 0) {
                back[(top + v) * 24 + left + u] = pixel(x + u, y + v);
            }
            assert!(back.as_flattened() == frame, "{name} in {layout:?}");
        }
    }
}

#[test]
fn neighbours_do_not_bleed_since_each_sprite_fills_its_padding_with_its_own_colour() {
    for layout in layouts() {
        let (atlas, pad) = (atlas(&[("a", (0..40).map(numbered).collect())], layout), layout.padding as usize);
        for (n, (name, page, entry)) in (0..).zip(entries(&atlas)) {
            let ([x, y, w, h], pixel) = (rect(&entry["frame"]), pixel(&atlas, page, PageKind::Colors));
            for (u, v) in (x - pad..x + w + pad).flat_map(|u| (y - pad..y + h + pad).map(move |v| (u, v))) {
                assert_eq!(pixel(u, v)[..3], [n, 200, 255 - n], "{name} in {layout:?}");
                assert_eq!(pixel(u, v), pixel(u.clamp(x, x + w - 1), v.clamp(y, y + h - 1)));
            }
        }
    }
}

#[test]
fn a_transparent_pixel_has_the_colour_of_the_nearest_that_shows() {
    let (red, blue) = (block([2, 2, 2, 10], [255, 0, 0, 255]), block([16, 2, 2, 10], [0, 0, 255, 64]));
    let both = red.iter().zip(&blue).map(|(a, b)| a | b).collect();
    let pixel =
        pixel(&atlas(&[("a", vec![both])], AtlasLayout { grid: true, padding: 0, ..PACKED }), 0, PageKind::Colors);
    let row = [0, 3, 9, 10, 16, 23].map(|x| pixel(x, 5));
    assert_eq!(
        row,
        [[255, 0, 0, 0], [255, 0, 0, 255], [255, 0, 0, 0], [0, 0, 255, 0], [0, 0, 255, 64], [0, 0, 255, 0]]
    );
}

#[test]
fn trimming_keeps_one_clear_pixel_and_an_empty_frame_has_a_size() {
    let found = entries(&atlas(&[("a", vec![block([5, 7, 3, 4], [9; 4]), block([0; 4], [0; 4])])], PACKED));
    assert_eq!(rect(&found[0].2["spriteSourceSize"]), [4, 6, 5, 6]);
    assert_eq!(rect(&found[1].2["spriteSourceSize"]), [0, 0, 1, 1]);
}

#[test]
fn a_frame_that_touches_any_side_is_not_taken() {
    for at in [[0, 5, 1, 1], [5, 0, 1, 1], [23, 5, 1, 1], [5, 19, 1, 1]] {
        assert_eq!(Sprite::cut(&block(at, [0, 0, 0, 1]), SIZE), None);
    }
    assert!(Sprite::cut(&block([1, 1, 22, 18], [255; 4]), SIZE).is_some());
}

#[test]
fn equal_frames_share_a_rectangle_but_not_in_a_grid() {
    let animations = [("a", vec![numbered(1), numbered(1), numbered(2)]), ("b", vec![numbered(2)])];
    let places = |layout| entries(&atlas(&animations, layout)).iter().map(|e| rect(&e.2["frame"])).collect::<Vec<_>>();
    let packed = places(PACKED);
    assert!(packed[0] == packed[1] && packed[2] == packed[3] && packed[0] != packed[2]);
    let cells = places(AtlasLayout { grid: true, padding: 0, ..PACKED });
    assert_eq!(cells, [[0, 0, 24, 20], [24, 0, 24, 20], [48, 0, 24, 20], [0, 20, 24, 20]]);
}

#[test]
fn a_packed_page_is_mostly_sprites() {
    let atlas = atlas(&[("a", (0..200).map(numbered).collect())], AtlasLayout { padding: 0, ..PACKED });
    let used: usize = entries(&atlas).iter().map(|e| rect(&e.2["frame"])).map(|[.., w, h]| w * h).sum();
    let [width, height] = atlas.pages[0];
    assert!(used as f64 > 0.85 * f64::from(width * height) && width.max(height) < 3 * width.min(height));
}

#[test]
fn normals_lie_where_their_colours_do() {
    let mut reel = AtlasBuilder::default();
    let sprite = |at, normal| {
        let mut sprite = Sprite::cut(&block(at, [7, 7, 7, 255]), SIZE).unwrap();
        sprite.add_normals(&block(at, normal), SIZE[0]);
        sprite
    };
    let normals = [[255, 128, 128, 255], [128, 255, 128, 255]];
    reel.add("a".into(), true, normals.map(|normal| sprite([3, 4, 5, 6], normal)));
    let atlas = reel.lay_out(SIZE, PACKED);
    let alphas = |layer| atlas.paint(0, layer).into_iter().skip(3).step_by(4).collect::<Vec<_>>();
    assert_eq!(alphas(PageKind::Colors), alphas(PageKind::Normals));
    for ((_, page, entry), normal) in entries(&atlas).into_iter().zip(normals) {
        let ([x, y, ..], pixel) = (rect(&entry["frame"]), pixel(&atlas, page, PageKind::Normals));
        assert_eq!((pixel(x + 1, y + 1), &pixel(x - 2, y - 2)[..3]), (normal, &normal[..3]));
    }
}

#[test]
fn frames_of_like_height_stay_in_their_order() {
    let frames = (0..30).map(|n| block([1, 1, 10, 17 + n % 2], [n as u8, 0, 0, 255])).collect();
    let places = entries(&atlas(&[("a", frames)], PACKED)).into_iter().map(|entry| rect(&entry.2["frame"]));
    assert!(places.is_sorted_by_key(|[x, y, ..]| (y, x)));
}
