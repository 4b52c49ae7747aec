//! Regions, pieces and frames in flight all give the pixels of one whole picture.

use crate::bench::{agreement, draw_with, on_gpu, renderer};
use crate::props::*;
use glam::Vec4;
use inkband_gpu::{Error, Presenter, Renderer, SharedDevice, Submitter};
use inkband_look::Look;
use inkband_plan::{Camera, Frame, Pass, PreparedScene, Region, View};
use inkband_scene::{Alpha, Material};
use std::sync::Arc;

fn everything() -> (PreparedScene, Look) {
    let glass = Material { color: Vec4::new(0.2, 0.9, 0.9, 0.6), alpha: Alpha::Blend, ..Material::default() };
    let look = look("bands = {}\nhalftone.tiling = 20\nlines.width = 30\nshadows = {}\nocclusion = {}\nground = {}");
    (PreparedScene::new(Arc::new(still_life(glass))), look)
}

fn crop(picture: &[u8], width: u32, region: Region) -> Vec<u8> {
    let rows = picture.chunks(4 * width as usize).skip(region.y as usize).take(region.height as usize);
    rows.flat_map(|row| &row[4 * region.x as usize..][..4 * region.width as usize]).copied().collect()
}

#[test]
fn a_region_has_exactly_the_pixels_of_the_whole() {
    let (mut stage, look) = everything();
    let frame = stage.plan(&look, &View { camera: Camera { zoom: 1.6, ..Camera::default() }, ..view() });
    let whole = on_gpu(&frame, frame.whole());
    for [x, y, width, height] in
        [[0, 0, 64, 64], [61, 33, 70, 41], [96, 64, 107, 86], [100, 75, 1, 1], [0, 149, 203, 1]]
    {
        let region = Region { x, y, width, height };
        assert!(on_gpu(&frame, region) == crop(&whole, 203, region), "{region:?} differs");
    }
}

#[test]
fn short_lists_and_small_pieces_change_no_pixel() {
    let (mut stage, look) = everything();
    let frame = stage.plan(&look, &View { size: [520, 390], ..view() });
    let mut renderer = Renderer::new().unwrap();
    let whole = draw_with(&mut renderer, &frame, frame.whole());
    // The first leaves room for one item a list, so that all must grow; the second cuts the picture as well.
    for budgets in [[0, 1 << 27], [0, 3 << 20]] {
        budgets.into_iter().for_each(|bytes| renderer.set_budget(bytes));
        assert!(draw_with(&mut renderer, &frame, frame.whole()) == whole, "differs within {budgets:?}");
    }
}

#[test]
fn a_device_without_wide_atomics_draws_the_same_pixels() {
    #[derive(Debug)]
    struct Direct(wgpu::Queue);
    impl Submitter for Direct {
        fn submit(&self, commands: wgpu::CommandBuffer) -> Option<wgpu::SubmissionIndex> {
            Some(self.0.submit([commands]))
        }
    }
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor });
    let best =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&best)).unwrap();
    let featureless = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&featureless)).unwrap();
    let mut narrow =
        Presenter::new(SharedDevice { device, submitter: Arc::new(Direct(queue.clone())), queue }).unwrap();
    let (mut stage, look) = everything();
    let frame = stage.plan(&look, &view());
    assert!(draw_with(narrow.renderer(), &frame, frame.whole()) == on_gpu(&frame, frame.whole()));
}

#[test]
fn drawn_lines_agree_beside_plain_ones_in_each_pass_and_in_pieces() {
    let mut stage = PreparedScene::new(Arc::new(still_life(Material::default())));
    let text = "lines = { pen = 'brush', width = 14, color = 'surface', forms = {}, intersections = {} }";
    let mut renderer = Renderer::new().unwrap();
    for (pass, samples) in [(Pass::Picture, 4), (Pass::Lines, 4), (Pass::Normal, 4), (Pass::Press, 1)] {
        let frame = Frame { samples, ..stage.plan(&look(text), &View { size: [520, 390], pass, ..view() }) };
        let mut materials = frame.materials.to_vec();
        materials[0].lines.iter_mut().for_each(|lines| lines.drawn = None);
        let frame = Frame { materials: materials.into(), ..frame }.showing(pass);
        let frame = Frame { capsules: inkband_lines::Inker::default().capsules(&frame), ..frame };
        assert!(frame.capsules.len() > 200 && frame.line_reach.is_some());
        assert!(agreement(&frame, frame.whole()) >= 0.99, "{pass:?}");
        let region = Region { x: 161, y: 133, width: 170, height: 141 };
        renderer.set_budget(3 << 20);
        assert!(
            draw_with(&mut renderer, &frame, region) == crop(&on_gpu(&frame, frame.whole()), 520, region),
            "{pass:?}"
        );
    }
}

#[test]
fn a_picture_wider_than_any_texture_agrees() {
    let mut stage = PreparedScene::new(Arc::new(plain()));
    let view = View { size: [17_001, 24], camera: Camera { zoom: 900.0, ..Camera::default() }, ..view() };
    let frame = stage.plan(&look("halftone.tiling = 2\nlines.width = 100\nshadows = {}"), &view);
    assert!(agreement(&frame, frame.whole()) >= 0.99);
}

#[test]
fn a_crop_of_a_poster_agrees() {
    let mut stage = PreparedScene::new(Arc::new(plain()));
    let frame = stage.plan(
        &look("bands = {}\nhalftone = {}\nlines.width = 2\nshadows = {}"),
        &View { size: [12_000, 10_000], ..view() },
    );
    for y in [3000, 5000, 7000] {
        assert!(agreement(&frame, Region { x: 2000, y, width: 8000, height: 12 }) >= 0.99, "at row {y}");
    }
}

#[test]
fn frames_in_flight_keep_their_own_scene_look_and_size() {
    let mut stages = [PreparedScene::new(Arc::new(plain())), everything().0];
    let (looks, mut renderer) = ([look("bands = {}"), everything().1], renderer());
    let shots = [(0, 0, 90), (0, 1, 120), (1, 1, 60), (1, 0, 150), (0, 0, 100)];
    let mut submit = |renderer: &mut Renderer, (stage, look, side): (usize, usize, u32)| {
        let frame = stages[stage].plan(&looks[look], &View { size: [side; 2], turn: side.into(), ..view() });
        renderer.submit(&frame, frame.whole()).unwrap()
    };
    let alone = shots.map(|shot| {
        let pending = submit(&mut renderer, shot);
        renderer.finish(pending, <[u8]>::to_vec).unwrap()
    });
    let pending = shots.map(|shot| submit(&mut renderer, shot));
    assert!(pending.map(|pending| renderer.finish(pending, <[u8]>::to_vec).unwrap()) == alone);
}

#[test]
fn a_bad_region_or_an_abandoned_frame_does_no_harm() {
    let (mut stage, mut renderer) = (PreparedScene::new(Arc::new(plain())), renderer());
    let frame = stage.plan(&look(""), &view());
    let before = draw_with(&mut renderer, &frame, frame.whole());
    for region in [
        Region { width: 0, ..frame.whole() },
        Region { x: 1, ..frame.whole() },
        Region { y: u32::MAX, ..frame.whole() },
    ] {
        assert!(matches!(renderer.submit(&frame, region), Err(Error::Region)));
    }
    drop(renderer.submit(&frame, frame.whole()).unwrap());
    assert!(draw_with(&mut renderer, &frame, frame.whole()) == before);
}
