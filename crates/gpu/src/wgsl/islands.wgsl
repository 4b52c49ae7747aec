// Lifts scraps of shade and fills gaps in it. Near their limit of size they fade, so that none pops in motion.

// The frame's shade map at a point of the picture. Its cells are packed in fours.
fn shade_around(point: vec2f) -> f32 {
    let at = point * frame.shade_scale - 0.5;
    let first = clamp(vec2i(floor(at)) - frame.shade_origin, vec2i(0), frame.shade_size - 2);
    var sum = 0.0;
    for (var corner = 0; corner < 4; corner++) {
        let over = vec2i(corner & 1, corner >> 1u);
        let cell = u32((first.y + over.y) * frame.shade_size.x + first.x + over.x);
        let shares = select(1.0 - fract(at), fract(at), over == vec2i(1));
        sum += bitcast<f32>(records[frame.piece.first_shade + cell / 4u][cell % 4u]) * shares.x * shares.y;
    }
    return sum;
}

fn without_islands(hit: Hit, surface: Surface, point: vec2f, lighting: Lighting) -> Lighting {
    let material = &materials[hit.material];
    if material.islands.x == 0.0 || frame.shade_scale == 0.0 {
        return lighting;
    }
    let around = shade_around(point);
    let is_scrap = around < 0.5;
    let own = select((1.0 - around) / ISLAND_GAPS, around, is_scrap) / mix(material.islands.y, 1.0, surface.curved);
    let x = select(0.0, material.islands.x, is_scrap);
    let d = band_color(material.base, x, 0.0);
    var share = saturate((ISLAND_WHOLE - own) / (ISLAND_WHOLE - ISLAND_GONE));
    var clean = lighting;
    clean.tone.x = mix(lighting.tone.x, select(min(lighting.tone.x, x), max(lighting.tone.x, x), is_scrap), share);
    share *= f32(!is_scrap || lighting.band < dot(d, LUMA));
    clean.diffuse = mix(lighting.diffuse, d * lighting.key_color, share);
    clean.band = mix(lighting.band, dot(d, LUMA), share);
    return clean;
}
