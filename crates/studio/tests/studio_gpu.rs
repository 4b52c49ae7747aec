//! The viewport on a device that it shares with the interface. It needs an adapter; a software one will do.

#[expect(dead_code, reason = "the other tests of the window use the rest")]
#[path = "studio_window/user.rs"]
mod user;

use eframe::{
    egui::{PointerButton, vec2},
    egui_wgpu::RenderState,
    wgpu,
};
use inkband::{Backend, Look, Model, Renderer, View};
use inkband_studio::Options;
use user::User;

/// Its rows are a whole number of 256 bytes, as a copy needs.
const SIZE: [u32; 2] = [192, 120];

fn open_device() -> RenderState {
    let configuration = inkband_studio::gpu_configuration();
    let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
    pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default())).unwrap()
}

fn read_back(gpu: &RenderState, texture: &wgpu::Texture) -> Vec<u8> {
    let (size, usage) = (u64::from(4 * SIZE[0] * SIZE[1]), wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let buffer =
        gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

#[test]
fn the_picture_stays_on_the_device_and_a_slider_compiles_nothing() {
    let gpu = open_device();
    let pipelines = || gpu.instance.generate_report().unwrap().hub.compute_pipelines.num_allocated;
    let mut user =
        User::with(Options { model: Some("builtin:knot".into()), size: SIZE, ..Options::default() }, Some(gpu.clone()));
    let (compiled, before) = (pipelines(), user.studio().counters());

    let settings = ["shading.lift=0.8", "flats.sheen=0.3", "halftone.tiling=15", "lines.width=9"];
    for (key, value) in settings.map(|setting| setting.split_once('=').unwrap()) {
        let table = key.split_once('.').unwrap().0;
        user.clicks(table);
        let slider = user.place_of(&format!("{key} slider"));
        user.drags(slider.center(), vec2(30.0, 0.0), PointerButton::Primary);
        user.types(key, value);
        user.clicks(table);
    }
    let after = user.studio().counters();
    assert!(after.frames >= before.frames + 8);
    assert_eq!((pipelines(), after.loads, after.preparations), (compiled, 1, 1));

    let (model, look) = (Model::load("builtin:knot").unwrap(), Look::default().with(settings).unwrap());
    let wanted =
        Renderer::with_backend(Backend::Gpu).unwrap().render(&model, &look, &View::new().size(SIZE[0], SIZE[1]));
    assert!(read_back(&gpu, user.studio().texture().unwrap()) == wanted.unwrap().rgba());

    // The count does see a compilation.
    user.clicks("occlusion.enabled");
    assert!(pipelines() > compiled);
}

#[test]
fn a_page_is_drawn_on_the_windows_device() {
    let folder = tempfile::tempdir().unwrap();
    let (path, panels) = (folder.path().join("page.toml"), "[[panels]]\nscene = 'builtin:knot'\n".repeat(2));
    std::fs::write(&path, format!("[page]\nsize = '200x60mm'\nrows = [{{ columns = [1, 1] }}]\n{panels}")).unwrap();
    let mut user = User::with(Options { model: Some(path.clone()), ..Options::default() }, Some(open_device()));
    user.drags(user.place_of("Frame 1").center(), vec2(60.0, 0.0), PointerButton::Primary);
    user.clicks("Save");
    let size = user.place_of("The page").size();
    let (page, view) = (inkband::ComicPage::load(path).unwrap(), View::new().size(size.x as u32, size.y as u32));
    let wanted = Renderer::with_backend(Backend::Gpu).unwrap().render_page(&page, &view).unwrap();
    let shown = user.studio().picture().unwrap().pixels().iter().flat_map(|pixel| pixel.to_array());
    assert!(shown.eq(wanted.rgba().iter().copied()) && !user.sees("The CPU draws"));
}
