//! GIF and APNG, played back by the rules of their specifications.

use super::noise;
use inkband_output::{Apng, Channels, Gif, Values};
use std::io::Cursor;

type Pixels = Vec<[u8; 4]>;

const SIZE: [u32; 2] = [80, 50];
const CLEAR: [u8; 4] = [0; 4];
const PAPER: [u8; 4] = [250, 240, 220, 255];
const RED: [u8; 4] = [0xd9, 0x4f, 0x30, 255];

/// A square of ten pixels, with its corner at (x, 20).
fn square(x: usize, color: [u8; 4], background: [u8; 4]) -> Pixels {
    let inside = |at: usize| (x..x + 10).contains(&(at % 80)) && (20..30).contains(&(at / 80));
    (0..80 * 50).map(|at| if inside(at) { color } else { background }).collect()
}

fn gif(frames: &[Pixels], rate: f64) -> Vec<u8> {
    let (mut gif, mut file) = (Gif::begin(&std::env::temp_dir(), SIZE, rate).unwrap(), Vec::new());
    frames.iter().for_each(|frame| gif.frame(frame.as_flattened()).unwrap());
    gif.finish(&mut file).unwrap();
    file
}

fn stored(file: &[u8]) -> Vec<gif::Frame<'static>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(file).unwrap().into_iter().map(Result::unwrap).collect()
}

/// Twice through, on one screen.
fn play(file: &[u8]) -> Vec<Pixels> {
    let (frames, mut screen, mut shown) = (stored(file), vec![CLEAR; 80 * 50], Vec::new());
    for frame in frames.iter().chain(&frames) {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        let places = (0..).map(|at| (top + at / width) * 80 + left + at % width).zip(frame.buffer.as_chunks::<4>().0);
        places.clone().filter(|(_, pixel)| pixel[3] > 0).for_each(|(at, pixel)| screen[at] = *pixel);
        shown.push(screen.clone());
        if frame.dispose == gif::DisposalMethod::Background {
            places.for_each(|(at, _)| screen[at] = CLEAR);
        }
    }
    shown
}

#[test]
fn a_gif_of_few_colours_plays_exactly_and_leaves_no_trail() {
    for background in [PAPER, CLEAR] {
        let frames = [0, 5, 5, 60, 70, 30].map(|x| square(x, RED, background));
        assert!(play(&gif(&frames, 24.0)) == [&frames[..], &frames].concat());
    }
    let blinking = [square(0, CLEAR, CLEAR), square(9, CLEAR, RED), square(9, RED, CLEAR), square(0, RED, RED)];
    assert!(play(&gif(&blinking, 24.0)) == [&blinking[..], &blinking].concat());
}

#[test]
fn a_gif_stores_only_the_rectangle_that_changed() {
    let frames = stored(&gif(&[0, 5, 5].map(|x| square(x, RED, PAPER)), 24.0));
    let places: Vec<_> = frames.iter().map(|frame| [frame.left, frame.top, frame.width, frame.height]).collect();
    assert_eq!(places, [[0, 0, 80, 50], [0, 20, 15, 10], [0, 0, 1, 1]]);
}

#[test]
fn a_gif_has_one_palette_in_which_flat_colours_are_exact_and_none_flickers() {
    // The top ten rows stay, and the bottom twenty are new in each frame: thousands of colours in all.
    let speckles: Pixels = noise(3 * 80 * 130).chunks(3).map(|rgb| [rgb[0], rgb[1], rgb[2], 255]).collect();
    let frame = |number: usize| {
        let mut frame = square(10 * number, [0xd9, 0x4f, 30 * number as u8, 255], PAPER);
        frame[..800].copy_from_slice(&speckles[..800]);
        frame[2400..].copy_from_slice(&speckles[800 + 1600 * number..][..1600]);
        frame
    };
    let frames: Vec<Pixels> = (0..6).map(frame).collect();
    let file = gif(&frames, 24.0);
    assert!(stored(&file).iter().all(|frame| frame.palette.is_none()));
    let shown = play(&file);
    for (frame, seen) in frames.iter().zip(&shown) {
        assert!(seen[800..2400] == frame[800..2400] && seen[..800] == shown[0][..800]);
        // 216 colours on an even grid would be off by 256 / 6 / 4, or 10.7, on average.
        let errors = frame[2400..].iter().zip(&seen[2400..]).flat_map(|(a, b)| [0, 1, 2].map(|c| a[c].abs_diff(b[c])));
        assert!(errors.map(f64::from).sum::<f64>() / 4800.0 < 10.7);
    }
}

#[test]
fn the_delays_of_a_gif_never_drift_from_its_rate() {
    for rate in [12.0, 24.0, 30000.0 / 1001.0, 30.0, 50.0] {
        let mut clock = 0.0;
        for (number, frame) in (1..=90).zip(stored(&gif(&vec![square(0, RED, PAPER); 90], rate))) {
            clock += f64::from(frame.delay) / 100.0;
            assert!(frame.delay >= 2 && (clock - f64::from(number) / rate).abs() < 0.005001, "{rate}");
        }
    }
}

#[test]
fn an_apng_plays_exactly_at_its_rate_and_stores_only_what_changed() {
    let frames = [0, 5, 5, 70].map(|x| square(x, [9, 8, 7, 100], CLEAR));
    let mut apng = Apng::begin(&std::env::temp_dir(), SIZE, Channels::Rgba, Values::Srgb, 30000.0 / 1001.0).unwrap();
    frames.iter().for_each(|frame| apng.frame(frame.as_flattened()).unwrap());
    let mut file = Vec::new();
    apng.finish(&mut file).unwrap();

    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    assert_eq!(reader.info().animation_control.map(|control| (control.num_frames, control.num_plays)), Some((4, 0)));
    let (mut screen, mut part) = (vec![CLEAR; 80 * 50], vec![CLEAR; 80 * 50]);
    for (frame, expected_width) in frames.iter().zip([80, 15, 1, 75]) {
        reader.next_frame(part.as_flattened_mut()).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!((control.width, control.delay_num, control.delay_den), (expected_width, 1001, 30000));
        assert_eq!((control.blend_op, control.dispose_op), (png::BlendOp::Source, png::DisposeOp::None));
        for (y, row) in (control.y_offset..).zip(part.chunks(control.width as usize).take(control.height as usize)) {
            screen[(y * 80 + control.x_offset) as usize..][..row.len()].copy_from_slice(row);
        }
        assert!(screen == *frame);
    }
}
