//! Loads each model named on the command line, decodes its textures, and prints what it found and how long it took.

use inkband_import::{Options, load};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let start = Instant::now();
        let loaded = match load(&path, &Options::default()) {
            Ok(loaded) => loaded,
            Err(error) => {
                eprintln!("{error}");
                status = ExitCode::FAILURE;
                continue;
            }
        };
        let (scene, milliseconds) = (loaded.scene, start.elapsed().as_secs_f64() * 1e3);
        let vertices: usize =
            scene.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|part| part.positions.len()).sum();
        let (triangles, images) = (scene.triangle_count(), scene.images.len());
        println!(
            "{}: {triangles} triangles, {vertices} vertices, {images} images, {milliseconds:.1} ms",
            path.display()
        );
        let undecodable =
            scene.images.iter().filter_map(|image| Some(format!("{image:?}: {}", (image.decode)().err()?)));
        loaded.warnings.into_iter().chain(undecodable).for_each(|warning| eprintln!("warning: {warning}"));
    }
    status
}
