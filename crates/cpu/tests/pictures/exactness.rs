use crate::props::*;
use glam::Vec3;
use inkband_cpu::{Framebuffer, Renderer};
use inkband_plan::{Lens, Pass, PreparedScene, Region, View};
use std::sync::Arc;

pub const EVERYTHING: &str = "background = 'transparent'
[[lights]]
[[lights]]
kind = 'point'
position = [2, 2, -2]
color = '#ffc080'
[specular]
[bands]
[rim]
[halftone]
tiling = 40
[[screens]]
pattern = 'crosshatch'
space = 'surface'
tiling = 30
[[screens]]
pattern = 'noise'
space = 'uv'
[shadows]
[ground]
[occlusion]
[normal_maps]
[lines]
width = 30
swell = 1
contours.color = 'surface'
[lines.intersections]";

pub fn stage() -> PreparedScene {
    let glass = made_of(2, ball(Vec3::new(-0.8, 0.2, 1.2), 0.6, 12));
    let card = made_of(1, quad(Vec3::new(1.2, 0.5, 1.3), Vec3::X * 0.8, Vec3::Y * 0.8));
    let mut scene = scene(vec![cube(0.8), vec![ball(Vec3::new(0.3, 0.9, 0.2), 0.7, 90), glass, card]]);
    leaf(&mut scene);
    scene.materials.push(colored("", [0.2, 0.5, 1.0, 0.4]));
    let noise = texture(&mut scene, pixels(97, |x, y| [(x * y) as u8, (x * 7 + y * 3) as u8, 200, 255]));
    (scene.materials[0].color_texture, scene.materials[0].normal_texture) = (noise, noise);
    PreparedScene::new(Arc::new(scene))
}

fn draw(renderer: &mut Renderer, size: [u32; 2], region: Region) -> Vec<u8> {
    let view = View { turn: 0.2, ..view(size, [2.0, 2.0, 5.0], [0.0; 3], Lens::Perspective { fov: 45.0 }) };
    let mut rgba = vec![7; (4 * region.width * region.height) as usize];
    renderer.draw(&stage().plan(&look(EVERYTHING), &view), region, &mut rgba);
    rgba
}

const WHOLE: Region = Region { x: 0, y: 0, width: 331, height: 250 };

fn whole(renderer: &mut Renderer) -> Vec<u8> {
    let rgba = draw(renderer, [WHOLE.width, WHOLE.height], WHOLE);
    assert!(rgba.chunks(4).collect::<std::collections::HashSet<_>>().len() > 3000, "the picture is busy");
    rgba
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    let expected = whole(&mut Renderer::new());
    let renderers = Renderer::for_every_level();
    assert!(renderers.len() > usize::from(cfg!(target_arch = "x86_64")));
    for mut renderer in renderers {
        assert!(whole(&mut renderer) == expected, "{renderer:?}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bytes_however_many_triangles_share_a_packet() {
    let look = look("bands = {}\n[specular]\n[shadows]");
    for rows in [6, 24, 48, 72, 110, 200] {
        let mut stage = staged(&one(ball(Vec3::ZERO, 1.0, rows)));
        let frame = stage.plan(&look, &front(256, 2.1));
        let pictures = Renderer::for_every_level().into_iter().map(|mut renderer| {
            let mut rgba = vec![7; 4 * 256 * 256];
            renderer.draw(&frame, frame.whole(), &mut rgba);
            rgba
        });
        assert_eq!(pictures.collect::<std::collections::HashSet<_>>().len(), 1, "{rows} rows");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let with = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| whole(&mut Renderer::new()))
    };
    assert!(with(1) == with(7));
}

fn crop(rgba: &[u8], of: Region, to: Region) -> Vec<u8> {
    let rows = rgba.chunks(4 * of.width as usize).skip((to.y - of.y) as usize).take(to.height as usize);
    rows.flat_map(|row| &row[4 * (to.x - of.x) as usize..][..4 * to.width as usize]).copied().collect()
}

/// Within one tile no cluster counts as large, so all its triangles are projected.
#[test]
fn a_large_cluster_loses_no_triangle_in_any_tile() {
    let floor = quad(Vec3::NEG_Y * 0.7, Vec3::X * 40.0, Vec3::NEG_Z * 40.0);
    let balls = [(Vec3::ZERO, 9), (Vec3::new(0.9, 0.3, -1.0), 30)].map(|(centre, rows)| ball(centre, 1.0, rows));
    let mut mirrored = scene(vec![balls.to_vec(), vec![floor], cube(0.72)]);
    mirrored.nodes[0].transform = glam::DAffine3::from_scale([-1.0, 1.0, 1.0].into());
    let view = view([512, 384], [1.0, 0.6, 2.4], [0.0; 3], Lens::Perspective { fov: 60.0 });
    let (mut stage, mut renderer) = (staged(&mirrored), Renderer::new());
    let frame = stage.plan(&look(""), &view);
    let (mut whole, mut tile) = (vec![7; 4 * 512 * 384], vec![9; 4 * 64 * 64]);
    renderer.draw(&frame, frame.whole(), &mut whole);
    assert!(whole.chunks(4).collect::<std::collections::HashSet<_>>().len() > 100, "the picture is shaded");
    for index in 0..8 * 6 {
        let region = Region { x: index % 8 * 64, y: index / 8 * 64, width: 64, height: 64 };
        renderer.draw(&frame, region, &mut tile);
        assert!(tile == crop(&whole, frame.whole(), region), "{region:?}");
    }
}

#[test]
fn a_region_has_the_pixels_of_the_whole() {
    let mut renderer = Renderer::new();
    let expected = whole(&mut renderer);
    for [x, y, width, height] in
        [[128, 64, 64, 64], [131, 99, 77, 3], [0, 192, 331, 58], [330, 0, 1, 250], [191, 127, 1, 1]]
    {
        let region = Region { x, y, width, height };
        assert!(draw(&mut renderer, [331, 250], region) == crop(&expected, WHOLE, region), "{region:?}");
    }
}

#[test]
fn the_pieces_of_a_poster_join_exactly() {
    let mut stage = stage();
    let view = view([40_000; 2], [2.0, 2.0, 5.0], [0.8, -0.6, 0.8], Lens::Perspective { fov: 45.0 });
    let frame = stage.plan(&look("[bands]\n[halftone]\nrange = [0, 2]\n[shadows]\n[lines]\nwidth = 1"), &view);
    let outer = Region { x: 19_900, y: 19_900, width: 300, height: 200 };
    let inner = Region { x: 20_003, y: 19_950, width: 100, height: 100 };
    let [large, small] = [outer, inner].map(|region| {
        let mut rgba = vec![0; (4 * region.width * region.height) as usize];
        Renderer::new().draw(&frame, region, &mut rgba);
        rgba
    });
    assert!(small == crop(&large, outer, inner));
    assert_eq!(small[4 * 100 * 50..][..4], [0, 0, 0, 255], "the cube's edge runs through the centre");
}

#[test]
fn a_sheet_keeps_nothing_of_its_earlier_pictures() {
    let mut stage = staged(&one(ball(Vec3::X * 2.0, 0.4, 12)));
    let (mut renderer, mut sheet) = (Renderer::new(), Framebuffer::default());
    let looks = ["[lines]\nwidth = 90", "", "background = '#336699'", "[palette]\ncolors = ['#000000', '#ffff00']", ""];
    let part = Region { x: 70, y: 9, width: 260, height: 200 };
    for (text, region) in looks.into_iter().flat_map(|text| [(text, part), (text, WHOLE)]).chain([("", WHOLE)]) {
        for (turn, pass) in [(0.0, Pass::Picture), (2.0, Pass::Picture), (4.0, Pass::Id), (5.0, Pass::Picture)] {
            let still = view([WHOLE.width, WHOLE.height], [0.0, 3.0, 6.0], [0.0; 3], Lens::Perspective { fov: 45.0 });
            let frame = stage.plan(&look(text), &View { turn, pass, ..still });
            let mut fresh = vec![7; (4 * region.width * region.height) as usize];
            renderer.draw(&frame, region, &mut fresh);
            renderer.draw_on(&frame, region, &mut sheet, &mut Default::default);
            assert!(sheet.rgba() == fresh, "{text:?} at {turn} in {region:?}");
        }
    }
}

#[test]
fn one_distant_light_gives_the_same_picture_alone_as_among_dark_ones() {
    let text = "[specular]\nthreshold = 0.5\n[bands]\n[halftone]\n[shadows]\n[ground]\n[occlusion]\n[[lights]]\n";
    let scene = scene(vec![cube(0.8), vec![ball(Vec3::new(0.3, 0.9, 0.2), 0.7, 40)]]);
    let view = view([300, 200], [2.0, 2.0, 5.0], [0.0; 3], Lens::Perspective { fov: 45.0 });
    let among = render(&scene, &format!("{text}[[lights]]\nintensity = 0"), &view);
    assert_eq!(render(&scene, text, &view).differences(&among, 1), 0);
}
