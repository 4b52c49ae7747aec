//! AVIF textures. Both samples are `QUARTERS`, 16 pixels a side, as Pillow saves them at quality 90.

use crate::samples::{Gltf, data_uri};
use crate::{decoded, one, texel};
use base64::{Engine, engine::general_purpose::STANDARD};
use gamut_isobmff::{ImageGrid, Item, ItemReference, Property, PropertyKind};
use inkband_scene::Pixels;
use serde_json::json;

const QUARTERS: [[u8; 4]; 4] = [[255, 128, 0, 255], [0, 64, 192, 255], [32, 160, 64, 128], [200, 200, 200, 255]];
/// Full range, with halved chroma and with alpha.
const WITH_ALPHA: &str = "\
    AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAAGGbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0\
    bQAAAAAAAQAAACxpbG9jAAAAAEQAAAIAAQAAAAEAAAHEAAAAMwACAAAAAQAAAa4AAAAWAAAAQmlpbmYAAAAAAAIAAAAaaW5mZQIAAAAAAQAAYXYw\
    MUNvbG9yAAAAABppbmZlAgAAAAACAABhdjAxQWxwaGEAAAAAGmlyZWYAAAAAAAAADmF1eGwAAgABAAEAAADDaXBycAAAAJ1pcGNvAAAAFGlzcGUA\
    AAAAAAAAEAAAABAAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBAAwAAAAAE2NvbHJuY2x4AAEADQAGgAAAAA5waXhpAAAAAAEIAAAADGF2MUOBABwA\
    AAAAOGF1eEMAAAAAdXJuOm1wZWc6bXBlZ0I6Y2ljcDpzeXN0ZW1zOmF1eGlsaWFyeTphbHBoYQAAAAAeaXBtYQAAAAAAAAACAAEEAQKDBAACBAEF\
    hgcAAABRbWRhdBIACgUYDP/YVDILRGAAAFA2uvxAeGoSAAoJGAz/2iAhoNCAMiREgf39qkAggg+QACCiS+5eN2VSDqsJR5+ICFnC2iMVr5DlwZA=";
/// Limited range, with full chroma and no alpha.
const LIMITED: &str = "\
    AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUEAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0\
    bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAAMgAAAChpaW5mAAAAAAABAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAABqaXBy\
    cAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAAEAAAABAAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBIAAAAAAAE2NvbHJuY2x4AAEADQAGAAAAABdpcG1h\
    AAAAAAAAAAEAAQQBAoMEAAAAOm1kYXQSAAoIOAz/2kBDQYQyJESAkNKgEEEHyAAQvtA6anim8liocHfb8DlV2/HNy7wKsUb0gA==";

fn file(sample: &str) -> Vec<u8> {
    STANDARD.decode(sample).unwrap()
}

#[track_caller]
fn assert_near(got: [u8; 4], expected: [u8; 4]) {
    assert!(got.iter().zip(expected).all(|(got, expected)| got.abs_diff(expected) <= 6), "{got:?}, not {expected:?}");
}

#[track_caller]
fn assert_quarters(pixels: &Pixels, left: usize, has_alpha: bool) {
    for (i, [r, g, b, a]) in QUARTERS.into_iter().enumerate() {
        let at = (2 + i / 2 * 10) * pixels.width as usize + left + 2 + i % 2 * 10;
        assert_near(pixels.rgba.as_chunks().0[at], [r, g, b, if has_alpha { a } else { 255 }]);
    }
}

#[test]
fn avif_keeps_its_colours_and_alpha_in_either_range() {
    assert_quarters(&decoded(&file(WITH_ALPHA)).unwrap(), 0, true);
    assert_quarters(&decoded(&file(LIMITED)).unwrap(), 0, false);
}

#[test]
fn an_avif_grid_is_put_together_and_cropped() {
    let mut avif = gamut_isobmff::read(&file(LIMITED)).unwrap();
    let tile = avif.items[0].clone();
    let grid = Item {
        id: 3,
        item_type: *b"grid",
        references: vec![ItemReference { reference_type: *b"dimg", to_item_ids: vec![1, 2] }],
        properties: vec![Property {
            essential: false,
            kind: PropertyKind::ImageSpatialExtents { width: 30, height: 14 },
        }],
        payload: ImageGrid { rows: 1, columns: 2, output_width: 30, output_height: 14 }.to_bytes().unwrap(),
        ..tile.clone()
    };
    avif.items.extend([Item { id: 2, ..tile }, grid]);
    avif.primary_item_id = 3;
    let pixels = decoded(&gamut_isobmff::write(&avif).unwrap()).unwrap();
    assert_eq!((pixels.width, pixels.height), (30, 14));
    assert_quarters(&pixels, 0, false);
    assert_quarters(&pixels, 16, false);
}

#[test]
fn a_gltf_file_may_require_avif() {
    let mut gltf = Gltf::painted(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    gltf.json["textures"] = json!([{"extensions": {"EXT_texture_avif": {"source": 0}}}]);
    gltf.json["images"][0]["uri"] = json!(data_uri(&file(LIMITED)));
    gltf.json["extensionsRequired"] = json!(["EXT_texture_avif"]);
    let scene = one("a.glb", gltf.glb());
    assert_near(texel(&scene, scene.materials[0].color_texture), QUARTERS[0]);
}

#[test]
fn damaged_avif_gives_a_reason_or_a_whole_image() {
    crate::codecs::assert_survives(&file(WITH_ALPHA));
}
