use crate::samples::{ORANGE, model, object, threemf, zip};
use crate::{assert_bounds, assert_refused, first, one, open, texel};
use glam::{Vec2, Vec3};
use inkband_import::Options;
use inkband_scene::{Filter, Primitive, Scene};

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

/// The name of each drawn node, and the colour of each of its triangles.
fn colours(scene: &Scene) -> Vec<(&str, Vec<Vec3>)> {
    let of = |part: &Primitive| vec![scene.materials[part.material].color.truncate(); part.triangles.len()];
    let nodes = scene.nodes.iter().filter_map(|node| Some((&*node.name, &scene.meshes[node.mesh?].primitives)));
    nodes.map(|(name, parts)| (name, parts.iter().flat_map(of).collect())).collect()
}

/// An object with one triangle for each of these further attributes.
fn stack(attributes: &[&str]) -> String {
    let more: String =
        attributes[1..].iter().map(|more| format!(r#"<triangle v1="0" v2="1" v3="2" {more}/>"#)).collect();
    object(attributes[0]).replace("</triangles>", &(more + "</triangles>"))
}

fn bambu(mesh: &str, settings: &str) -> Vec<u8> {
    let component = |id| format!(r#"<component p:path="/3D/Objects/object_1.model" objectid="{id}" p:UUID="0"/>"#);
    let group = |id| format!(r#"<object id="{id}"><components>{}{}</components></object>"#, component(1), component(2));
    let items = r#"<item objectid="3" printable="1"/><item objectid="4"/><item objectid="3"/>"#;
    let root = model(&(group(3) + &group(4)), items).replace(
        "<model>",
        r#"<model unit="millimeter" xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
        requiredextensions="p"><metadata name="BambuStudio:3mfVersion">1</metadata><metadata name="Title"/>"#,
    );
    zip(&[
        ("3D/3dmodel.model", root.as_bytes()),
        ("3D/Objects/object_1.model", model(&(object("").replace("id=\"1\"", "id=\"2\"") + mesh), "").as_bytes()),
        ("Metadata/model_settings.config", settings.as_bytes()),
        ("Metadata/project_settings.config", br##"{"filament_colour": ["#FF0000", "#00FF00", "#0000FFFF"]}"##),
    ])
}

const BAMBU_SETTINGS: &str = r#"<config>
    <object id="3"><metadata key="extruder" value="2"/><metadata face_count="1"/>
      <part id="1" subtype="normal_part"><metadata key="name" value="hull"/><mesh_stat edges_fixed="0"/></part>
      <part id="2" subtype="modifier_part"/></object>
    <object id="4"><metadata key="extruder" value="2"/>
      <part id="1" subtype="normal_part"><metadata key="extruder" value="1"/></part>
      <part id="2" subtype="support_blocker"/></object>
    <plate><metadata key="name" value="plate"/></plate></config>"#;

#[test]
fn a_bambu_project_has_its_filaments_and_no_modifiers() {
    let scene = one("a.3mf", bambu(&object(""), BAMBU_SETTINGS));
    assert_eq!(colours(&scene), [("hull", vec![Vec3::Y]), ("R&D", vec![Vec3::X]), ("hull", vec![Vec3::Y])]);
    assert_eq!(scene.nodes[1].mesh, scene.nodes[5].mesh);
}

#[test]
fn paint_cuts_a_triangle_as_the_slicer_did() {
    // The filaments near each corner and in the middle. The second is the object's own.
    let places = [[0.1, 0.1], [0.8, 0.1], [0.1, 1.7], [0.33, 0.6]].map(Vec2::from);
    for (code, expected) in [
        ("4", [1, 1, 1, 1]),
        ("0C", [3, 3, 3, 3]),
        ("400C03", [1, 2, 3, 2]),
        ("00043", [2, 2, 2, 1]),
        ("400C2", [1, 2, 3, 2]),
        ("40C9", [1, 3, 3, 1]),
    ] {
        let scene = one("a.3mf", bambu(&object(&format!(r#"paint_color="{code}""#)), BAMBU_SETTINGS));
        let parts = &scene.meshes[scene.nodes.iter().find_map(|node| node.mesh).unwrap()].primitives;
        let color_at = |place: Vec2| {
            let holds = |part: &&Primitive| {
                let mut corners =
                    part.triangles.iter().map(|t| t.map(|i| part.positions[i as usize].truncate() - place));
                corners.any(|[a, b, c]| a.perp_dot(b).min(b.perp_dot(c)).min(c.perp_dot(a)) >= 0.0)
            };
            scene.materials[parts.iter().find(holds).unwrap().material].color.truncate()
        };
        assert_eq!(places.map(color_at), expected.map(|filament| Vec3::AXES[filament - 1]), "{code}");
    }
}

#[test]
fn paint_leaves_no_crack_beside_an_unpainted_triangle() {
    let sides = [[0, 3, 1], [1, 3, 2], [2, 3, 0]].map(|[a, b, c]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#));
    let closed = object(r#"paint_color="000430043""#)
        .replace("</vertices>", r#"<vertex x="0" y="0" z="-1"/></vertices>"#)
        .replace("</triangles>", &(sides.concat() + "</triangles>"));
    let all = crate::triangles(&one("a.3mf", bambu(&closed, BAMBU_SETTINGS)));
    let edges: Vec<_> = all.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!(all.len() > 3 * 8 && edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
}

#[test]
fn negative_volumes_and_broken_settings_are_warnings() {
    let load = |settings: &str| open(&[("a.3mf", &bambu(&object(""), settings))], &Options::default()).unwrap();
    let holed = load(&BAMBU_SETTINGS.replace("modifier_part", "negative_part"));
    assert!(holed.scene.triangle_count() == 3 && holed.warnings[0].contains("negative volumes"));
    let broken = load(&BAMBU_SETTINGS[..60]);
    assert!(broken.scene.triangle_count() == 6 && broken.warnings[0].contains("model_settings.config"));
}

#[test]
fn a_prusa_project_has_its_filaments_and_no_modifiers() {
    let root = model(&stack(&["", "", r#"slic3rpe:mmu_segmentation="0C""#, "", ""]), ITEM);
    let settings = r#"<config><object id="1"><metadata type="object" key="name" value="boat"/>
        <volume firstid="0" lastid="0"><metadata type="volume" key="name" value="hull"/></volume>
        <volume firstid="1" lastid="2"><metadata type="volume" key="extruder" value="2"/></volume>
        <volume firstid="3" lastid="4"><metadata type="volume" key="volume_type" value="SupportEnforcer"/></volume>
        </object></config>"#;
    let printer = "; extruder_colour = #FF0000;\"\";#0000FF\r\n; filament_colour = #FFFFFF;#00FF00;#FFFFFF\r\n";
    let entries = [
        ("3D/3dmodel.model", root.as_bytes()),
        ("Metadata/Slic3r_PE_model.config", settings.as_bytes()),
        ("Metadata/Slic3r_PE.config", printer.as_bytes()),
    ];
    assert_eq!(colours(&one("a.3mf", zip(&entries))), [("boat", Vec3::AXES.to_vec())]);
}

#[test]
fn an_object_s_own_colour_holds_for_its_triangles_as_cad_programs_write_it() {
    let group = r##"<m:colorgroup id="2"><m:color color="#000000FF"/><m:color color="#0000FFFF"/></m:colorgroup>"##;
    let body = object("").replace("name=", r#"type="model" p:UUID="0" pid="2" pindex="1" name="#);
    let root = format!("\u{feff}{}", model(&(group.to_owned() + &body), ITEM).replace("><", ">\r\n\t<"));
    let scene = one("a.3mf", zip(&[("3D/3dmodel.model", root.as_bytes())]));
    assert_eq!(first(&scene).colors, [Vec3::Z.extend(1.0); 3]);
}

#[test]
fn the_vertices_of_slices_are_not_the_mesh_s() {
    let slices =
        r#"<s:slicestack id="9"><s:slice><s:vertices><s:vertex x="7" y="7"/></s:vertices></s:slice></s:slicestack>"#;
    assert_bounds(&one("a.3mf", threemf(&(slices.to_owned() + &object("")), ITEM)), [0.0, 0.0, -2.0], [1.0, 0.0, 0.0]);
}

#[test]
fn a_number_that_is_none_is_refused() {
    assert_refused("a.3mf", threemf(&object("").replace("x=\"1\"", "x=\"1,5\""), ITEM), "1,5");
    assert_refused("a.3mf", threemf(&object("").replace("v3=\"2\"", "v3=\"-1\""), ITEM), "v3");
}

#[test]
fn each_part_s_unit_is_turned_into_millimetres() {
    let in_unit = |unit: &str, xml: String| xml.replace("<model>", &format!(r#"<model unit="{unit}">"#));
    let inches = in_unit("inch", model(&object(""), ITEM));
    assert_bounds(&one("a.3mf", zip(&[("3D/3dmodel.model", inches.as_bytes())])), [0.0, 0.0, -50.8], [25.4, 0.0, 0.0]);
    let component = r#"<component p:path="/3D/part.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 3 0 0"/>"#;
    let root = model(&format!(r#"<object id="1"><components>{component}</components></object>"#), ITEM);
    let root = in_unit("centimeter", root);
    let scene = one("a.3mf", zip(&[("3D/3dmodel.model", root.as_bytes()), ("3D/part.model", inches.as_bytes())]));
    assert_bounds(&scene, [30.0, 0.0, -50.8], [55.4, 0.0, 0.0]);
}

#[test]
fn a_composite_mixes_its_base_materials() {
    let groups = r##"<basematerials id="2"><base displaycolor="#FF0000"/><base displaycolor="#0000FF"/></basematerials>
        <m:compositematerials id="3" matid="2" matindices="0 1"><m:composite values="0.75 0.25"/></m:compositematerials>"##;
    let scene = one("a.3mf", threemf(&(groups.to_owned() + &object(r#"pid="3" p1="0""#)), ITEM));
    let color = first(&scene).colors[0] * scene.materials[first(&scene).material].color;
    assert!(color.truncate().abs_diff_eq(Vec3::new(0.75, 0.0, 0.25), 1e-5), "{color}");
}

#[test]
fn a_tiny_texture_is_crisp_unless_the_file_names_a_filter() {
    for (filter, expected) in [("auto", Filter::Nearest), ("linear", Filter::Linear)] {
        let groups = format!(
            r#"<m:texture2d id="4" path="/3D/Textures/a.png" filter="{filter}"/>
            <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/></m:texture2dgroup>"#
        );
        let scene = one("a.3mf", threemf(&(groups + &object(r#"pid="5" p1="0""#)), ITEM));
        assert_eq!(scene.materials[first(&scene).material].color_texture.unwrap().magnify, expected);
    }
}
