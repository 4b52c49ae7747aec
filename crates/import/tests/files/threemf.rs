use crate::samples::{ORANGE, model, object, threemf, zip};
use crate::{assert_bounds, assert_refused, first, one, texel};
use glam::Vec3;

const ITEM: &str = r#"<item objectid="1"/>"#;

#[test]
fn meshes_in_other_parts_are_placed_shared_and_upright() {
    let component =
        r#"<component p:path="/3D/Objects/My%20Part.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 5"/>"#;
    let build = format!(r#"{ITEM}<item objectid="1" transform="1 0 0 0 1 0 0 0 1 10 0 0"/>"#);
    let root = model(&format!(r#"<object id="1"><components>{component}</components></object>"#), &build);
    let relationships = r#"<Relationships><Relationship Target="/main.model" Type="2013/01/3dmodel"/></Relationships>"#;
    let scene = one(
        "a.3mf",
        zip(&[
            ("_rels/.rels", relationships.as_bytes()),
            ("main.model", root.as_bytes()),
            ("3D/Objects/my part.model", model(&object(""), "").as_bytes()),
        ]),
    );
    assert_eq!((scene.triangle_count(), scene.meshes.len(), &*scene.meshes[0].name), (2, 1, "R&D"));
    assert_bounds(&scene, [-2.0, 5.0, -1.0], [10.0, 5.0, 0.0]);
}

#[test]
fn materials_colours_and_textures_are_read() {
    let groups = r##"<basematerials id="2"><base name="red" displaycolor="#FF0000"/></basematerials>
        <m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#0000FFFF"/></m:colorgroup>
        <m:texture2d id="4" path="/3D/Textures/a.png"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0.25"/></m:texture2dgroup>"##;
    let load = |attributes| one("a.3mf", threemf(&(groups.to_owned() + &object(attributes)), ITEM));
    let plain = load(r#"pid="2" p1="0""#);
    assert_eq!(plain.materials[first(&plain).material].color.truncate(), Vec3::X);
    assert_eq!(
        first(&load(r#"pid="3" p1="0" p2="1""#)).colors,
        [Vec3::Y, Vec3::Z, Vec3::Y].map(|color| color.extend(1.0))
    );
    let textured = load(r#"pid="5" p1="0""#);
    assert_eq!(texel(&textured, textured.materials[first(&textured).material].color_texture), ORANGE);
    assert_eq!(first(&textured).uvs[0][0].y, 0.75);
}

#[test]
fn a_required_extension_that_is_lacking_is_refused_by_name() {
    let root =
        model(&object(""), ITEM).replace("<model>", r#"<model xmlns:b="3d/beamlattice/2017" requiredextensions="b">"#);
    assert_refused("a.3mf", zip(&[("3D/3dmodel.model", root.as_bytes())]), "requires 3d/beamlattice/2017");
}
