//! A program made of the examples in the first release's `docs/library.md` compiles and runs unchanged.
//!
//! The examples are word for word, and may not be edited to make this pass. It is a test program of its own, since they
//! need a working folder.

use inkband::{Encoder, Format, Limit, Loader, Look, Mesh, Model, Renderer, View};
use std::fs;

mod first_example {
    use inkband::{Look, Model, Renderer, View};

    pub fn main() -> inkband::Result<()> {
        let model = Model::load("knight.glb")?;
        let look = Look::named("comic")?.with(["bands.count=4"])?;
        let picture = Renderer::new().render(&model, &look, &View::new().size(1280, 720))?;
        picture.save("knight.png")
    }
}

fn many_pictures(mut renderer: Renderer, model: Model, look: Look) -> inkband::Result<()> {
    let view = View::new().turntable(120);
    let mut encoder = Encoder::files(Format::Png, |frame| format!("turn/{frame:04}.png").into());
    renderer.stream(&model, &look, &view, |strip| encoder.write(strip))?;
    encoder.finish()?;
    Ok(())
}

fn meshes_from_memory() -> inkband::Result<Model> {
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    let sail = Mesh::new(corners, [[0, 1, 2]]).name("sail").color([217, 79, 48]).double_sided(true);
    let model = Model::from_meshes([sail])?;
    Ok(model)
}

fn files_from_strangers() -> inkband::Result<(Model, Look)> {
    let loader = Loader::new().root("uploads/17").limit(Limit::Triangles, 5_000_000);
    let (model, look) = (loader.model("uploads/17/chair.gltf")?, loader.look("uploads/17/look.toml")?);
    Ok((model, look))
}

/// Writes one triangle as both of the models that the examples name, and their look.
fn write_inputs() -> std::io::Result<()> {
    let corners: Vec<u8> =
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].into_iter().flat_map(f32::to_le_bytes).collect();
    let gltf = |uri: &str| {
        format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{{uri}"byteLength": 36}}]}}"#
        )
    };
    fs::create_dir_all("uploads/17")?;
    fs::write("uploads/17/chair.gltf", gltf(r#""uri": "chair.bin", "#))?;
    fs::write("uploads/17/chair.bin", &corners)?;
    fs::write("uploads/17/look.toml", "samples = 1")?;

    let mut json = gltf("").into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + corners.len()), word(json.len()), *b"JSON"];
    fs::write("knight.glb", [header.as_flattened(), &json, &word(corners.len()), b"BIN\0", &corners].concat())
}

#[test]
fn the_examples_of_the_first_release_run() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(&folder)?;
    write_inputs()?;

    first_example::main()?;
    assert_eq!(fs::read("knight.png")?[16..24], [1280u32.to_be_bytes(), 720u32.to_be_bytes()].concat());

    let (chair, look) = files_from_strangers()?;
    let (sail, view) = (meshes_from_memory()?, View::new().size(64, 64));
    assert_eq!((chair.info().triangles, sail.info().materials), (1, vec!["sail".to_string()]));
    many_pictures(Renderer::new(), sail, look.clone())?;
    assert!(fs::exists("turn/0119.png")? && !fs::exists("turn/0120.png")?);

    // What the page names without an example.
    let warnings: Vec<inkband::Warning> = Renderer::new().prepare(&chair, &look, &view.clone().hide("leg"))?;
    assert_eq!(warnings.len(), 1);
    let mistake: inkband::Error = Loader::new().look_with(&look, ["no.such.key=1"]).unwrap_err();
    assert_eq!(mistake.kind(), inkband::ErrorKind::Look);
    let scene = inkband::Scene::new().model(inkband::Placed::new(&chair)).build()?;
    let mut renderer = Renderer::with_backend(inkband::Backend::Cpu)?;
    let normals = view.clone().pass(inkband::Pass::Normal);
    let picture: inkband::Picture = inkband::with_threads(1.try_into()?, || renderer.render(&scene, &look, &normals))??;
    assert_eq!(picture.rgba().len(), 4 * 64 * 64);
    let sheet = inkband::sprites::Plan::new().directions(1).draw(&mut renderer, &chair, &look, &view, |_| Ok(()))?;
    assert_eq!(sheet.frame_count(), 1);
    inkband::print::Job::new().dpi(30).write(&mut renderer, &chair, &look, &view, "page.tif", |_| Ok(()))?;
    assert!(fs::exists("page.tif")?);
    Ok(())
}
