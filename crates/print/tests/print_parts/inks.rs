use super::*;

fn riso() -> Vec<PlateInk> {
    [("pink", [0xff, 0x48, 0xb0]), ("blue", [0x00, 0x78, 0xbf])]
        .map(|(name, color)| PlateInk { name: name.into(), color })
        .into()
}

fn levels(inks: &[PlateInk], paper: [u8; 3], limits: InkLimits) -> impl Fn([u8; 3], u8) -> Vec<u8> + use<> {
    let (separator, count) = (Separator::new(inks, paper, DotGainCurve::STRAIGHT, limits), inks.len());
    move |[red, green, blue], line| separator.levels([red, green, blue, line])[..count].into()
}

#[test]
fn a_grey_is_black_alone_by_its_srgb_value() {
    let (one, four) =
        (levels(&black(), [255; 3], InkLimits::NONE), levels(&PlateInk::process(), [255; 3], InkLimits::NONE));
    for grey in 0..=255 {
        assert_eq!((one([grey; 3], 0), four([grey; 3], 0)), (vec![255 - grey], vec![0, 0, 0, 255 - grey]));
    }
}

#[test]
fn two_spot_inks_come_back_from_their_overprint_on_tinted_paper() {
    let paper = [0xf9, 0xf2, 0xe4];
    let separate = levels(&riso(), paper, InkLimits::NONE);
    assert_eq!(separate(paper, 0), [0, 0]);
    for wanted in (0..36).map(|index| [index % 6 * 51, index / 6 * 51]) {
        let found = separate(overprint(paper, &riso(), wanted), 0);
        assert!(found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 3), "{found:?} for {wanted:?}");
    }
}

#[test]
fn process_inks_match_the_colours_that_they_can_make() {
    let (inks, separate) = (PlateInk::process(), levels(&PlateInk::process(), [255; 3], InkLimits::NONE));
    for index in 0..256 {
        let color = overprint([255; 3], &inks, [0, 2, 4, 6].map(|shift| 20 + (index >> shift & 3) as u8 * 55));
        let printed = overprint([255; 3], &inks, separate(color, 0));
        // A near-black loses its tinge.
        let most = if color.iter().all(|&value| value < 88) { 18 } else { 5 };
        assert!(printed.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= most), "{printed:?} for {color:?}");
    }
}

#[test]
fn a_near_black_takes_black_alone_and_a_dark_colour_keeps_its_hue() {
    let mut black_first = PlateInk::process().to_vec();
    black_first.rotate_right(1);
    for (inks, black) in [(PlateInk::process().to_vec(), 3), (black_first, 0), ([riso(), black()].concat(), 2)] {
        let separate = levels(&inks, [255; 3], InkLimits::NONE);
        let others = |color| separate(color, 0).into_iter().enumerate().filter(|ink| ink.0 != black).map(|ink| ink.1);
        for color in [[0, 0, 6], [10, 13, 17], [0x23, 0x1f, 0x20], [0x1a, 0x1a, 0x2e], [0x10, 0x18, 0x20], [20, 5, 5]] {
            assert!(others(color).all(|level| level < 25) && separate(color, 0)[black] > 210, "{color:?}");
        }
        assert!(others([10, 20, 90]).any(|level| level > 100));
    }
}

#[test]
fn only_a_process_ink_has_a_process_plate() {
    assert_eq!(PlateInk::process().map(|ink| ink.separation()), ["Cyan", "Magenta", "Yellow", "Black"]);
    let gold = PlateInk { name: "Yellow".into(), color: [255, 200, 0] };
    let mut pdf = Vec::new();
    let mut writer = inkband_print::file::Pdf::new(&sheet([8, 8]), BitDepth::Grey, &[gold]);
    inkband_print::file::PlateWriter::finish(&mut writer, &mut pdf).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/Separation /Spot#20Yellow /DeviceRGB"));
}

#[test]
fn lines_overprint_on_the_darkest_ink() {
    let separate = levels(&riso(), [255; 3], InkLimits { solid: 0.85, ..InkLimits::NONE });
    assert_eq!((separate(riso()[0].color, 0), separate(riso()[0].color, 255)), (vec![217, 0], vec![217, 255]));
}

#[test]
fn no_colour_takes_more_than_the_ink_limit_even_under_a_line() {
    let total = |limits| {
        let separate = levels(&PlateInk::process(), [255; 3], limits);
        let colors = (0..512_u32).map(|index| [0, 3, 6].map(|shift| (index >> shift & 7) as u8 * 36));
        let sums =
            colors.flat_map(|color| [0, 255].map(|line| separate(color, line).into_iter().map(u32::from).sum::<u32>()));
        sums.max().unwrap()
    };
    assert!(total(InkLimits::NONE) > 700);
    assert!((505..=510).contains(&total(InkLimits { total: 2.0, ..InkLimits::NONE })));
}

#[test]
fn a_compensated_dot_grows_to_the_tone() {
    let curve = DotGainCurve { gain: 0.2, ..DotGainCurve::STRAIGHT };
    for tone in (0..=20).map(|step| step as f32 / 20.0) {
        let dot = curve.dot(tone);
        assert!((dot + 0.8 * dot * (1.0 - dot) - tone).abs() < 1e-5);
    }
}

#[test]
fn unprintable_dots_go_to_the_nearest_printable_one() {
    let curve = DotGainCurve { gain: 0.0, smallest: 0.1, largest: 0.8 };
    assert_eq!([0.04, 0.06, 0.5, 0.89, 0.91].map(|tone| curve.dot(tone)), [0.0, 0.1, 0.5, 0.8, 1.0]);
}
