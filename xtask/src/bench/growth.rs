//! Jobs whose cost could grow much faster than their picture, each beside a like job. All inputs are made here.

use super::{
    Bench,
    clock::{Job, with},
    gltf::{Gltf, Mesh},
    table, target,
};
use crate::Result;
use serde_json::json;
use std::{
    f32::consts::TAU,
    fs::{self, File},
    io::{BufWriter, Write},
};

/// A job, and the one that it is held against.
struct Row {
    names: [&'static str; 2],
    jobs: [Job; 2],
    measure: Measure,
    /// The ratio that it must not pass.
    most: f64,
}

enum Measure {
    Time,
    Memory,
}

pub fn growth(bench: &Bench) -> Result {
    table(
        "Each job beside a like one, on one thread: the processor's time, or peak memory.",
        "Job | Beside | Cost | Its cost | Ratio | Target",
    );
    // A child's peak memory starts at this program's, so textures go before the large meshes are made.
    for rows in [big_textures, clip_frame, foliage, psd_models, deep_chain] {
        for Row { names: [name, beside], jobs, measure, most } in rows(bench)? {
            let costs = bench.costs(&jobs.map(|job| with(&job, &["--threads=1"])))?;
            let [(cost, shown), (base, base_shown)] = [costs[0], costs[1]].map(|cost| match measure {
                Measure::Time => (cost.busy_seconds, format!("{:.3} s", cost.busy_seconds)),
                Measure::Memory => (cost.megabytes, format!("{:.0} MB", cost.megabytes)),
            });
            let (ratio, aim) = (cost / base, target(format!("at most {most}x"), cost <= most * base));
            println!("| {name} | {beside} | {shown} | {base_shown} | {ratio:.1}x | {aim} |");
        }
    }
    Ok(())
}

impl Bench {
    /// A command on a model in the scratch folder, with its output there too.
    fn made_job(&self, command: &str, model: &str, flags: &[&str], output: &str) -> Result<Job> {
        Ok(with(&with(&self.job(command, &self.scratch(model))?, flags), &["-o", &self.scratch(output)]))
    }

    /// Writes an RGB or RGBA PNG whose pixels are `side` rows from `row`.
    fn png(&self, name: &str, side: u32, color: png::ColorType, row: impl Fn(u32) -> Vec<u8>) -> Result {
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(self.scratch(name))?), side, side);
        encoder.set_color(color);
        encoder.set_compression(png::Compression::Fastest);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer()?;
        (0..side).try_for_each(|y| rows.write_all(&row(y)))?;
        rows.finish()?;
        Ok(writer.finish()?)
    }
}

/// Numbers from 0 to 1, the same in every run.
fn scattered() -> impl FnMut() -> f32 {
    let mut state = 1_u64;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32
    }
}

fn big_textures(bench: &Bench) -> Result<Vec<Row>> {
    let mut model = Gltf::new();
    for index in 0..20_u8 {
        let (name, mut card) = (format!("texture-{index}.png"), Mesh::default());
        bench.png(&name, 4096, png::ColorType::Rgb, |y| [12 * index, (y / 16) as u8, 128].repeat(4096))?;
        card.add_card([f32::from(index % 5), f32::from(index / 5), 0.0], 0.9, [0.0; 2]);
        let material = model.textured(&name);
        model.node(&card, material);
        if [1, 19].contains(&index) {
            model.write(&bench.scratch(&format!("textures-{}.gltf", index + 1)))?;
        }
    }
    let job = |model| bench.made_job("render", model, &["--size=128x128"], "textures.png");
    Ok(vec![Row {
        names: ["A thumbnail of twenty 4K textures", "Of two"],
        jobs: [job("textures-20.gltf")?, job("textures-2.gltf")?],
        measure: Measure::Memory,
        most: 3.0,
    }])
}

/// A skinned ball of 40,000 triangles that sways for two minutes.
fn clip_frame(bench: &Bench) -> Result<Vec<Row>> {
    let (mut model, mut ball, mut random) = (Gltf::new(), Mesh::default(), scattered());
    ball.add_ball([0.0; 3], 1.0, 100);
    let (node, joints) = (model.node(&ball, json!({})), [0, 1].map(|_| model.add("nodes", json!({}))));
    model.json["nodes"][node]["skin"] = model.add("skins", json!({"joints": joints})).into();
    let weights: Vec<_> = ball.positions.iter().map(|at| [0.5 - at[1] / 2.0, 0.5 + at[1] / 2.0, 0.0, 0.0]).collect();
    let (held, weights) =
        (model.accessor(&vec![[0_u16, 1, 0, 0]; weights.len()], 5123, "VEC4"), model.floats(&weights));
    let attributes = &mut model.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (held.into(), weights.into());
    let times: Vec<_> = (0..=240).map(|key| [key as f32 / 2.0]).collect();
    let places: Vec<_> = times.iter().map(|_| [(); 3].map(|()| 0.8 * random() - 0.4)).collect();
    let sampler = json!({"input": model.floats(&times), "output": model.floats(&places)});
    let channel = json!({"sampler": 0, "target": {"node": joints[1], "path": "translation"}});
    model.add("animations", json!({"name": "Sway", "samplers": [sampler], "channels": [channel]}));
    model.write(&bench.scratch("clip.gltf"))?;

    let row = |name, camera: &[&str], most| -> Result<Row> {
        let job = |moment: &[&str], output| {
            bench.made_job(
                "render",
                "clip.gltf",
                &[&["--clip=Sway", "--size=640x360"], camera, moment].concat(),
                output,
            )
        };
        let jobs = [job(&["--fps=24", "--frames=1440..1441"], "clip-{frame}.png")?, job(&["--time=60"], "clip.png")?];
        Ok(Row { names: [name, "A `--time` still"], jobs, measure: Measure::Time, most })
    };
    Ok(vec![
        row("One frame of 2,880, fixed camera", &["--eye=3,4,8", "--target=0,0,0", "--fov=25"], 2.0)?,
        row("One frame of 2,880, automatic framing", &[], 5.0)?,
    ])
}

/// Cards that face all ways, scattered through a ball.
fn foliage(bench: &Bench) -> Result<Vec<Row>> {
    let (mut crown, mut random) = (Mesh::default(), scattered());
    while crown.positions.len() < 4 * 100_000 {
        let centre = [(); 3].map(|()| 2.0 * random() - 1.0);
        if centre.iter().map(|along| along * along).sum::<f32>() <= 1.0 {
            crown.add_card(centre, 0.12, [(2.0 * random() - 1.0).asin(), TAU * random()]);
        }
    }
    let is_leaf = |x: u32, y: u32| (x as f32 - 127.5).hypot(y as f32 - 127.5) < 0.3 * 256.0;
    let row = |y| (0..256).flat_map(|x| [60, 170, 70, 255 * u8::from(is_leaf(x, y))]).collect();
    bench.png("leaf.png", 256, png::ColorType::Rgba, row)?;
    let job = |mode: &str| -> Result<Job> {
        let (mut model, name) = (Gltf::new(), format!("leaves-{mode}.gltf"));
        let mut material = model.textured("leaf.png");
        (material["alphaMode"], material["doubleSided"]) = (mode.into(), true.into());
        model.node(&crown, material);
        model.write(&bench.scratch(&name))?;
        bench.made_job("render", &name, &["--size=1920x1080"], "leaves.png")
    };
    Ok(vec![Row {
        names: ["100,000 cut-out leaves at 1080p", "The same, opaque"],
        jobs: [job("MASK")?, job("OPAQUE")?],
        measure: Measure::Time,
        most: 8.0,
    }])
}

fn psd_models(bench: &Bench) -> Result<Vec<Row>> {
    let places: Vec<[f32; 3]> = (0..100_u8).map(|index| [index % 10, index / 10, 0].map(f32::from)).collect();
    for (name, places) in [("ball.gltf", &places[..1]), ("balls.gltf", &places[..])] {
        let (mut model, mut balls) = (Gltf::new(), Mesh::default());
        places.iter().for_each(|&place| balls.add_ball(place, 0.4, 12));
        model.node(&balls, json!({}));
        model.write(&bench.scratch(name))?;
    }
    let entry =
        |(index, place)| format!("[[models]]\nname = 'ball{index}'\nfile = 'ball.gltf'\nposition = {place:?}\n");
    let entries: String = places.iter().enumerate().map(entry).collect();
    fs::write(bench.scratch("hundred.toml"), format!("version = 1\n{entries}"))?;
    fs::write(bench.scratch("one.toml"), "version = 1\n[[models]]\nfile = 'balls.gltf'\n")?;
    let job = |scene| bench.made_job("print", scene, &["--page=a5", "--dpi=300"], "models.psd");
    Ok(vec![Row {
        names: ["A PSD of 100 models", "One model of the same triangles"],
        jobs: [job("hundred.toml")?, job("one.toml")?],
        measure: Measure::Time,
        most: 2.0,
    }])
}

/// A card on each node, in columns of 100. Without overrides, each node is the child of the last.
fn deep_chain(bench: &Bench) -> Result<Vec<Row>> {
    let job = |nodes: u32, overrides: u32| -> Result<Job> {
        let (mut model, mut card, name) = (Gltf::new(), Mesh::default(), format!("nodes-{nodes}-{overrides}"));
        card.add_card([0.0; 3], 0.8, [0.0; 2]);
        let mesh = model.mesh(&card, json!({}));
        for index in 0..nodes {
            let mut node =
                json!({"name": format!("n{index}"), "mesh": mesh, "translation": [index / 100, index % 100, 0]});
            if overrides == 0 {
                node["translation"] = if index % 100 == 0 { json!([1, -99, 0]) } else { json!([0, 1, 0]) };
                if index + 1 < nodes {
                    node["children"] = json!([index + 1]);
                }
            }
            model.add("nodes", node);
        }
        model.write(&bench.scratch(&format!("{name}.gltf")))?;
        let pick = |index| format!("[[overrides]]\nnode = 'n{index}'\nshading.tint = '#808080'\n");
        let look = bench.scratch(&format!("{name}.toml"));
        fs::write(&look, format!("version = 1\n{}", (0..overrides).map(pick).collect::<String>()))?;
        bench.made_job("render", &format!("{name}.gltf"), &["--size=128x128", "--look", &look], "nodes.png")
    };
    let row = |name, jobs| Row { names: [name, "A tenth of that"], jobs, measure: Measure::Time, most: 15.0 };
    Ok(vec![
        row("A chain of 50,000 nodes", [job(50_000, 0)?, job(5_000, 0)?]),
        row("1,000 overrides on 100,000 nodes", [job(100_000, 1000)?, job(10_000, 100)?]),
    ])
}
