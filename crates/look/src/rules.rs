//! The rules that span several keys, checked once all files and settings are merged.
//!
//! Each override is checked on its own, in such a way that any set of overrides is valid too.

use crate::{Error, keys::BAND_COUNT, section::Section};

pub(crate) fn check(root: Section) -> Result<(), Error> {
    bands(root.table("bands"))?;
    matcap(root, root)?;
    if root
        .effect("palette")
        .is_some_and(|palette| palette.get("colors").is_none() && palette.number("from_model") < 1.0)
    {
        return Err(Error::at(
            root.place("palette"),
            "`palette` needs `colors`, a list of colours, or `from_model`".into(),
        ));
    }
    for (index, over) in root.tables("overrides").into_iter().enumerate() {
        if ["model", "material", "node", "color"].into_iter().all(|key| over.get(key).is_none()) {
            let first = over.written.and_then(|table| table.values().next()).map(|entry| &entry.place);
            let message =
                format!("`overrides.{index}` needs `model`, `material`, `node` or `color`, to say what it applies to");
            return Err(Error::at(first.or(root.place("overrides")), message));
        }
        of_color(over)?;
        bands(over.table("bands"))?;
        matcap(over, root)?;
    }
    Ok(())
}

/// A colour is part of a surface, which has one light and one pen.
fn of_color(over: Section) -> Result<(), Error> {
    let stray = |table: Section, allowed: &[&str]| {
        let (name, entry) = table.written?.iter().find(|(name, _)| !allowed.contains(name))?;
        let message =
            format!("an override with `color` can set `flats.tone`, `halftone` and `screens`, but not `{name}`");
        Some(Error::at(Some(&entry.place), message))
    };
    let own = ["model", "material", "node", "color", "flats", "halftone", "screens"];
    over.get("color")
        .and_then(|_| stray(over, &own).or_else(|| stray(over.table("flats"), &["tone"])))
        .map_or(Ok(()), Err)
}

fn bands(bands: Section) -> Result<(), Error> {
    let fail = |name, message| Err(Error::at(bands.place(name), message));
    let (fewest, most) = BAND_COUNT;
    match (bands.optional("step_size"), bands.optional("steps")) {
        (Some(_), None) => return fail("step_size", "`step_size` needs `steps` beside it; or give `count`".into()),
        (None, Some(_)) => return fail("steps", "`steps` needs `step_size` beside it; or give `count`".into()),
        (Some(size), Some(steps)) if !(fewest as f32..=most as f32).contains(&(size / steps)) => {
            return fail("steps", format!("step_size / steps is the number of bands, from {fewest} to {most}"));
        }
        _ => {}
    }
    for pair in bands.tables("tones").windows(2) {
        let before = pair[0].number("from");
        if pair[1].number("from") <= before {
            let message = format!("`tones` must ascend: this tone needs a `from` above {before}");
            return Err(Error::at(pair[1].place("from").or(bands.place("tones")), message));
        }
    }
    Ok(())
}

fn matcap(own: Section, root: Section) -> Result<(), Error> {
    match own.effect("matcap") {
        Some(matcap) if matcap.get("image").or(root.table("matcap").get("image")).is_none() => {
            Err(Error::at(own.place("matcap"), "`matcap` needs `image`, the path of a picture of a lit ball".into()))
        }
        _ => Ok(()),
    }
}
