//! What is drawn, held as the command line's own flags. The viewport, an export and the copied command all come from
//! one list, so they cannot disagree.

use inkband::{Pass, View};

#[derive(Clone, Debug, PartialEq)]
pub enum Flag {
    Size([u32; 2]),
    Orbit([f64; 2]),
    Eye([f64; 3]),
    Target([f64; 3]),
    Camera(String),
    Fov(f64),
    Ortho(Option<f64>),
    Roll(f64),
    Shift([f64; 2]),
    Hide(String),
    Clip(String),
    Time(f64),
    Fps(f64),
    Hold(u32),
    InPlace,
    Frame(u32),
    Turntable(u32),
    Pass(Pass),
}

/// The view that the flags ask for.
pub fn view(flags: &[Flag]) -> View {
    flags.iter().cloned().fold(View::new(), |view, flag| match flag {
        Flag::Size([width, height]) => view.size(width, height),
        Flag::Orbit([azimuth, elevation]) => view.orbit(azimuth, elevation),
        Flag::Eye(eye) => view.eye(eye),
        Flag::Target(target) => view.target(target),
        Flag::Camera(name) => view.camera(name),
        Flag::Fov(degrees) => view.fov(degrees),
        Flag::Ortho(height) => view.ortho(height),
        Flag::Roll(degrees) => view.roll(degrees),
        Flag::Shift([right, up]) => view.shift(right, up),
        Flag::Hide(name) => view.hide(name),
        Flag::Clip(name) => view.clip(name),
        Flag::Time(seconds) => view.time(seconds),
        Flag::Fps(rate) => view.fps(rate),
        Flag::Hold(frames) => view.hold(frames),
        Flag::InPlace => view.in_place(true),
        Flag::Frame(frame) => view.frames(frame..frame + 1),
        Flag::Turntable(frames) => view.turntable(frames),
        Flag::Pass(pass) => view.pass(pass),
    })
}

impl Flag {
    /// As it is typed.
    pub fn typed(&self) -> String {
        let list = |numbers: &[f64]| numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let (name, value) = match self {
            Self::Size([width, height]) => ("--size", format!("{width}x{height}")),
            Self::Orbit(angles) => ("--orbit", list(angles)),
            Self::Eye(eye) => ("--eye", list(eye)),
            Self::Target(target) => ("--target", list(target)),
            Self::Camera(name) => ("--camera", name.clone()),
            Self::Fov(degrees) => ("--fov", degrees.to_string()),
            Self::Ortho(height) => ("--ortho", height.map_or("auto".into(), |height| height.to_string())),
            Self::Roll(degrees) => ("--roll", degrees.to_string()),
            Self::Shift(shift) => ("--shift", list(shift)),
            Self::Hide(name) => ("--hide", name.clone()),
            Self::Clip(name) => ("--clip", name.clone()),
            Self::Time(seconds) => ("--time", seconds.to_string()),
            Self::Fps(rate) => ("--fps", rate.to_string()),
            Self::Hold(frames) => ("--hold", frames.to_string()),
            Self::InPlace => return "--in-place".into(),
            Self::Frame(frame) => ("--frames", format!("{frame}..{}", frame + 1)),
            Self::Turntable(frames) => ("--turntable", frames.to_string()),
            Self::Pass(pass) => ("--pass", pass.name().into()),
        };
        typed(name, &value)
    }
}

/// A flag and its value, for a POSIX shell.
pub fn typed(name: &str, value: &str) -> String {
    format!("{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
}

/// One word, for a POSIX shell. No argument can hold a NUL, so that becomes the wildcard `?`.
pub fn quoted(word: &str) -> String {
    // shlex would quote commas and equals signs too, which no shell reads within an argument.
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "+,-./:=_".contains(letter);
    if word.chars().all(is_plain) && !word.is_empty() {
        return word.into();
    }
    shlex::try_quote(&word.replace('\0', "?")).unwrap_or_default().into()
}

/// `value` with as few digits as keep it within a ten-thousandth of `scale`.
pub fn rounded(value: f64, scale: f64) -> f64 {
    let decimals = (4.0 - scale.log10().floor()).clamp(0.0, 40.0) as usize;
    // Adding zero takes the sign off a negative zero.
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}
