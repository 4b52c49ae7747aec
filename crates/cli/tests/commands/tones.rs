//! `info --look`.

use crate::desk::Desk;

#[test]
fn info_lists_the_tones_that_a_look_gives_and_an_override_takes_its_colours() {
    let desk = Desk::new();
    assert!(desk.report(0, "info builtin:demo").get("flats").is_none());
    let flats = desk.report(0, "info builtin:demo --look manga")["flats"].as_array().unwrap().clone();
    let area: f64 = flats.iter().map(|flat| flat["area"].as_f64().unwrap()).sum();
    assert!(
        (area - 1.0).abs() < 0.01
            && flats.iter().any(|flat| flat["tone"] == 0.0)
            && flats.iter().any(|flat| flat["tone"] == 0.12)
    );

    let color = flats[0]["color"].as_str().unwrap();
    desk.write(
        "own.toml",
        format!("version = 2\nextends = 'manga'\noverrides = [{{ color = '{color}', flats.tone = 0.6 }}]"),
    );
    let text = String::from_utf8(desk.out("info builtin:demo --look own.toml")).unwrap();
    assert!(text.contains(&format!("{color}  60% tone")) && text.contains("  paper "), "{text}");
    assert!(desk.report(0, "info builtin:demo --look anime")["flats"][0]["tone"].is_null());
}
