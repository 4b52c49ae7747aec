//! The directions of a sheet, named as on a map of the screen: S faces the viewer, and E faces right.

const COMPASS: [&str; 16] =
    ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"];

/// One direction.
#[derive(Clone, Debug, PartialEq)]
pub struct Facing {
    /// A point of the compass; or, unless all of the sheet's directions are such points, the bearing in three digits.
    pub name: String,
    /// Degrees on the ground, clockwise from N.
    pub bearing: f64,
    /// Degrees that the model is turned, counter-clockwise from above.
    pub turn: f64,
}

/// Up to 180 even turns of a model whose front is +Z, seen from `azimuth` degrees towards +X.
///
/// One of them is the unturned model. They are listed from S by way of E.
pub fn facings(count: u32, azimuth: f64) -> Vec<Facing> {
    // Exact to a millionth, so that a whole turn is 0 and not 359.999.
    let wrapped = |degrees: f64| ((degrees * 1e6).round() / 1e6).rem_euclid(360.0) + 0.0;
    let turns = (0..count).map(|step| 360.0 * f64::from(step) / f64::from(count));
    let mut turns: Vec<(f64, f64)> = turns.map(|turn| (wrapped(turn - azimuth % 360.0), turn)).collect();
    turns.sort_by(|a, b| a.0.total_cmp(&b.0));
    let on_compass = turns.iter().all(|(from_south, _)| from_south % 22.5 == 0.0);
    let facing = |(from_south, turn): (f64, f64)| {
        let bearing = wrapped(180.0 - from_south);
        let degrees = || format!("{:03}", bearing.round() as u32 % 360);
        Facing { name: if on_compass { COMPASS[(bearing / 22.5) as usize].into() } else { degrees() }, bearing, turn }
    };
    turns.into_iter().map(facing).collect()
}
