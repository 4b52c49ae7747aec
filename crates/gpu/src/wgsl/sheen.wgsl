// Drawn highlights: the band of light on hair, and the streak along the lit side of solid black. And the distance.

// Above 0 within the band: a ring round the head, of spindles that run from the crown as strands do.
fn strands(normal: vec3f, shift: f32, strength: f32) -> f32 {
    let around = normal.x / (abs(normal.x) + abs(normal.z) + 1e-6) * 19.0;
    let strand = floor(around);
    let across = abs(2.0 * fract(around) - 1.0);
    let reach = fract(strand * (strand * 0.37 + 0.618) + 0.3);
    let height = unit(normal).y + shift - 0.56 - 0.05 * abs(fract(around * 0.17) - 0.5);
    return ((0.06 + 0.12 * reach * reach) * (1.0 - across) + 0.012) * strength - 0.014 - abs(height);
}

// Lays a colour over a lit one. Screens leave it bare.
fn overlaid(lit: Lit, color: vec3f, share: f32) -> Lit {
    return Lit(mix(lit.color, color, share), vec2f(mix(lit.tone.x, 1.0, share), lit.tone.y), mix(lit.band, 1.0, share));
}

fn with_sheen(hit: Hit, surface: Surface, base: vec3f, lit: Lit) -> Lit {
    let material = &materials[hit.material];
    let n_dot_v = facing(surface, surface.view);
    let is_black = largest(base) < BLACK;
    var share = 0.0;
    if material.hair_light > 0.0 && draw_has(hit.draw, HAS_FORM) {
        let form = look_stream(hit, draws[hit.draw].form);
        let strength = min(saturate((lit.tone.x - 0.1) * 2.2), saturate((n_dot_v.x - 0.3) * 3.0));
        let here = strands(form.value[0], form.last, strength);
        let right = strands(form.value[0] + form.value[1], form.last, strength);
        let below = strands(form.value[0] + form.value[2], form.last, strength);
        share = edge(here, length(vec2f(right, below) - here) * filtering(), 0.0, 0.0);
    } else if is_black && material.sheen > 0.0 {
        // It thins to nothing away from the light, and where it would be a broad patch.
        let slope = width_of(n_dot_v);
        let bend = saturate((slope * surface.height - 1.5) * 0.25);
        let inside = (lit.tone.x - 0.7) * bend * (0.6 * material.sheen) - abs(n_dot_v.x - 0.6) - 0.01;
        share = edge(inside, slope * filtering(), 0.0, 0.0);
    }
    return overlaid(lit, select(mix(base, vec3f(1.0), material.hair_light), material.black_light, is_black), share);
}

fn with_distance(hit: Hit, fragment: Fragment, lit: Lit) -> Lit {
    let fade = materials[hit.material].fade;
    let share = saturate((-fragment.position.z / frame.focus - fade.y) * fade.z) * fade.x;
    return overlaid(lit, materials[hit.material].fade_color, share);
}
