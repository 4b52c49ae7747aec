//! `--stats`.

use crate::desk::{Desk, FRAME};
use serde_json::Value;

const STAGES: [&str; 6] = ["start", "load", "prepare", "plan", "draw", "write"];

/// The first word of each line, and the count of frames.
fn table(stderr: &[u8]) -> (Vec<&str>, u32) {
    let text = str::from_utf8(stderr).unwrap();
    let names = text.lines().filter_map(|line| line.split_whitespace().next()).collect();
    (names, text.split_whitespace().nth(1).unwrap().parse().unwrap())
}

#[test]
fn each_command_tells_its_stages_and_the_frames_that_it_drew() {
    let desk = Desk::new();
    for (line, frames) in [
        ("render builtin:knot --size 64x64 -o a.png", 1),
        ("render builtin:knot --size 64x64 --turntable 6 --hold 2 -o a.gif", 3),
        ("render builtin:knot builtin:sphere --size 64x64 --turntable 2 -o {name}{frame}.png", 4),
        ("sprites builtin:knot --size 32x32 --directions 4 --look flat.toml -o a.png", 4),
        ("print builtin:knot --page 5x5mm -o a.psd", 1),
    ] {
        let output = desk.expect(0, &format!("{line} --stats"));
        let (names, drawn) = table(&output.stderr);
        assert_eq!((&names[1..7], names[7], drawn), (&STAGES[..], "total", frames), "{line}");
        assert_eq!(output.stdout, desk.out(line), "{line}");
    }
}

#[test]
fn a_stream_of_frames_is_not_disturbed() {
    let desk = Desk::new();
    let timed = desk.raw("builtin:knot --turntable 2 --stats");
    assert!(timed.len() == 2 * FRAME && timed == desk.raw("builtin:knot --turntable 2"));
}

#[test]
fn on_one_thread_every_stage_is_counted_and_none_twice() {
    let desk = Desk::new();
    for line in ["render builtin:knot --size 64x64 --turntable 4 -o a.gif", "print builtin:knot --page 9x9mm -o a.tif"]
    {
        assert!(desk.report(0, line).get("stats").is_none());
        let stats = &desk.report(0, &format!("{line} --threads 1 --stats"))["stats"];
        let seconds = STAGES.map(|stage| stats["stages"][stage].as_f64().unwrap());
        assert!(seconds[1..].iter().all(|&seconds| seconds > 0.0), "{stats}");
        assert!(seconds.iter().sum::<f64>() <= stats["total"].as_f64().unwrap(), "{stats}");
        let parts: f64 = stats["draw_parts"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
        assert!(parts > 0.0 && parts <= seconds[4], "{stats}");
    }
}
