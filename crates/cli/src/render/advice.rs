//! Warnings for flags that have no effect.

use super::job::RenderJob;
use inkband::{Format, Model};

/// Those that can be found without a model.
pub fn ineffective_flags(job: &RenderJob) -> Vec<String> {
    let (args, format, mut advice) = (job.args, job.target.format, Vec::new());
    if let [earlier @ .., last] = &args.pose.clip[..]
        && earlier.iter().any(|clip| clip != last)
    {
        advice.push(format!("only the last --clip, `{last}`, is drawn; run the command once for each"));
    }
    if args.drawing.settings.transparent && matches!(format, Format::Jpeg | Format::Mp4) {
        let others = if format.holds_clip() { ".webm or .apng" } else { ".png or .webp" };
        advice.push(format!("{format} has no transparency, so the background is white; use {others}"));
    }
    if args.quality.is_some() && !matches!(format, Format::Jpeg | Format::Mp4 | Format::WebM) {
        advice.push(format!("--quality does nothing for {format}; it is for JPEG, MP4 and WebM"));
    }
    advice
}

/// The warning for flags or a format that imply motion, where there is none.
pub fn nothing_moves(job: &RenderJob, model: &Model) -> Option<String> {
    let args = job.args;
    let plays = matches!(job.target.format, Format::Gif | Format::Apng | Format::Mp4 | Format::WebM);
    let chosen = !args.pose.clip.is_empty() || args.pose.time.is_some() || args.turntable.is_some();
    if chosen || !(plays || args.timing.is_given()) {
        return None;
    }
    Some(match model.clips().first() {
        Some(clip) if clip.name.is_empty() => "nothing moves without --turntable N or a clip, as in --clip 0".into(),
        Some(clip) => format!("nothing moves without --turntable N or a clip, as in --clip '{}'", clip.name),
        None => "nothing moves without --turntable N, since it has no clip".into(),
    })
}
