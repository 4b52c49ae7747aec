use crate::samples::{Gltf, ORANGE};
use crate::{assert_bounds, one, texel};
use glam::Vec3;
use inkband_scene::{Outline, OutlineWidth, Scene};
use serde_json::json;

fn old(toony: f32, shift: f32) -> Scene {
    let mut gltf = Gltf::painted(json!({"extensions": {"KHR_materials_unlit": {}}}));
    gltf.json["extensions"]["VRM"]["materialProperties"] = json!([{
        "shader": "VRM/MToon",
        "floatProperties": {"_ShadeToony": toony, "_ShadeShift": shift, "_OutlineWidthMode": 1, "_OutlineWidth": 0.5},
        "vectorProperties": {"_ShadeColor": [0.5, 0.5, 0.5, 1], "_OutlineColor": [1, 0, 0, 1]},
        "textureProperties": {"_MainTex": 0, "_SphereAdd": -1},
    }]);
    one("a.vrm", gltf.glb())
}

#[test]
fn an_old_avatar_is_turned_to_face_forwards() {
    assert_bounds(&old(1.0, 0.0), [-1.0, 0.0, 0.0], [0.0, 2.0, 0.0]);
}

#[test]
fn old_mtoon_changes_from_shade_to_light_over_the_same_angles() {
    for (toony, shift, dark, bright) in [(1.0, -0.25, -0.25, -0.25), (0.5, 0.0, 0.0, 0.5), (0.0, -1.0, -1.0, 1.0)] {
        let toon = old(toony, shift).materials[0].toon.unwrap();
        assert_eq!((toon.toony - 1.0 - toon.shift, 1.0 - toon.toony - toon.shift), (dark, bright));
    }
}

#[test]
fn old_mtoon_is_lit_with_linear_colours_and_outlines_in_metres() {
    let scene = old(1.0, 0.0);
    let toon = scene.materials[0].toon.unwrap();
    assert!(!scene.materials[0].unlit && toon.matcap.is_none());
    assert!(toon.shade_color.abs_diff_eq(Vec3::splat(0.214), 1e-3));
    assert_eq!(toon.outline, Some(Outline { width: OutlineWidth::World(0.005), color: Vec3::X }));
    assert_eq!(texel(&scene, toon.shade_texture), ORANGE);
}

#[test]
fn current_mtoon_is_read_as_written_and_not_turned() {
    let mtoon = json!({
        "shadeColorFactor": [0, 0, 1], "shadingToonyFactor": 1, "shadingShiftFactor": 0.25, "matcapTexture": {"index": 0},
        "parametricRimColorFactor": [0, 1, 0], "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.01,
    });
    let mut gltf = Gltf::painted(json!({"extensions": {"KHR_materials_unlit": {}, "VRMC_materials_mtoon": mtoon}}));
    gltf.json["extensions"]["VRMC_vrm"] = json!({});
    let scene = one("a.vrm", gltf.glb());
    let toon = scene.materials[0].toon.unwrap();
    assert_eq!((toon.shade_color, toon.rim_color, toon.toony, toon.shift), (Vec3::Z, Vec3::Y, 1.0, 0.25));
    assert_eq!((toon.outline.unwrap().width, texel(&scene, toon.matcap)), (OutlineWidth::Screen(0.01), ORANGE));
    assert!(!scene.materials[0].unlit);
    assert_bounds(&scene, [0.0; 3], [1.0, 2.0, 0.0]);
}

#[test]
fn current_mtoon_has_its_shift_rim_and_width_textures() {
    let mtoon = json!({
        "shadingShiftTexture": {"index": 0, "scale": -0.5}, "rimMultiplyTexture": {"index": 0},
        "outlineWidthMultiplyTexture": {"index": 0},
    });
    let scene = one("a.vrm", Gltf::painted(json!({"extensions": {"VRMC_materials_mtoon": mtoon}})).glb());
    let toon = scene.materials[0].toon.unwrap();
    assert_eq!([toon.shift_texture, toon.rim_texture, toon.outline_texture].map(|map| texel(&scene, map)), [ORANGE; 3]);
    assert_eq!((toon.shift_scale, toon.outline_mix, toon.rim_masks_matcap), (-0.5, 1.0, true));
}

#[test]
fn old_mtoon_has_them_too_and_mixes_its_outline_only_when_asked() {
    for (mode, mix) in [(0, 0.0), (1, 0.75)] {
        let mut gltf = Gltf::painted(json!({}));
        gltf.json["extensions"]["VRM"]["materialProperties"] = json!([{
            "shader": "VRM/MToon",
            "floatProperties": {"_ShadeToony": 1, "_ShadingGradeRate": 0.25, "_OutlineColorMode": mode, "_OutlineLightingMix": 0.75},
            "textureProperties": {"_ShadingGradeTexture": 0, "_RimTexture": 0, "_OutlineWidthTexture": 0},
        }]);
        let scene = one("a.vrm", gltf.glb());
        let toon = scene.materials[0].toon.unwrap();
        let maps = [toon.shift_texture, toon.rim_texture, toon.outline_texture];
        assert_eq!(maps.map(|map| texel(&scene, map)), [ORANGE; 3]);
        // A white grade changes nothing.
        assert_eq!((toon.shift + toon.shift_scale, toon.shift_scale, toon.outline_mix), (0.0, 0.5, mix));
    }
}

/// One blended material for each of these, the first on the sample's own primitive.
fn blended(materials: &[serde_json::Value]) -> Gltf {
    let mut gltf = Gltf::painted(json!({}));
    let primitive = gltf.json["meshes"][0]["primitives"][0].clone();
    let with = |index: usize| json!({"attributes": primitive["attributes"], "indices": primitive["indices"], "material": index});
    gltf.json["meshes"][0]["primitives"] = (0..materials.len()).map(with).collect();
    gltf.json["materials"] =
        materials.iter().map(|extensions| json!({"alphaMode": "BLEND", "extensions": extensions})).collect();
    gltf
}

fn later_queues(gltf: Gltf) -> Vec<u8> {
    one("a.vrm", gltf.glb()).materials.iter().map(|material| material.later_queues).collect()
}

#[test]
fn render_queues_rank_the_blended_materials_that_write_no_depth() {
    let current = |offset: i32, depth: bool| json!({"VRMC_materials_mtoon": {"renderQueueOffsetNumber": offset, "transparentWithZWrite": depth}});
    assert_eq!(
        later_queues(blended(&[current(-7, false), current(-2, false), current(3, true), json!({})])),
        [2, 1, 0, 0]
    );

    let mut old = blended(&[json!({}), json!({}), json!({})]);
    let properties = |queue: i32, mode: i32| json!({"shader": "VRM/MToon", "renderQueue": queue, "floatProperties": {"_BlendMode": mode}});
    old.json["extensions"]["VRM"]["materialProperties"] =
        json!([properties(3500, 2), properties(3000, 2), properties(2501, 3)]);
    assert_eq!(later_queues(old), [0, 1, 0]);
}

#[test]
fn a_missing_shade_colour_is_white() {
    let scene = one("a.vrm", Gltf::painted(json!({"extensions": {"VRMC_materials_mtoon": {}}})).glb());
    assert_eq!(scene.materials[0].toon.unwrap().shade_color, Vec3::ONE);
}

#[test]
fn an_expression_blends_a_colour_and_a_texture_transform_in_both_versions() {
    let material = json!({"name": "face", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let (mut current, mut old) = (Gltf::painted(material.clone()), Gltf::painted(material));
    current.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"] = json!({
        "materialColorBinds": [{"material": 0, "type": "color", "targetValue": [1, 0, 0, 1]}],
        "textureTransformBinds": [{"material": 0, "scale": [1, 0.5], "offset": [0.5, 0.25]}],
    });
    old.json["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"] = json!([{
        "name": "Joy", "presetName": "joy", "materialValues": [
            {"materialName": "face", "propertyName": "_Color", "targetValue": [1, 0, 0, 1]},
            {"materialName": "face", "propertyName": "_MainTex_ST", "targetValue": [1, 0.5, 0.5, 0.25]},
        ],
    }]);
    for gltf in [current, old] {
        let scene = one("a.vrm", gltf.glb());
        let half = scene.materials[0].expressed(|name| if name == "happy" { 0.5 } else { 0.0 });
        assert!(half.color.truncate().abs_diff_eq(Vec3::new(1.0, 0.5, 0.5), 1e-6));
        assert_eq!(half.color_texture.unwrap().transform.to_cols_array(), [1.0, 0.0, 0.0, 0.75, 0.25, 0.125]);
    }
}
