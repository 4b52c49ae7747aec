// Drawn highlights: the band of light on hair, the top of a crown of leaves, and the streak along the lit side of
// solid black. And the distance.

// Above 0 within the band: a ring of spindles, each along a strand.
fn spindles(strand: vec3f, count: f32, strength: f32) -> f32 {
    let out = abs(strand.x) + abs(strand.z) + 1e-6;
    let even = strand.x / out * count;
    let around = even + 0.9 * abs(fract(even * 0.27) - 0.5);
    let number = floor(around);
    let across = abs(2.0 * fract(around) - 1.0);
    let reach = fract(number * (number * 0.37 + 0.618) + 0.3);
    let inside = (1.0 - across) * (1.0 - 0.35 * across) * strength * saturate(out * 1.5);
    return (0.07 + 0.15 * reach * reach) * inside - 0.012 - abs(strand.y - 0.05 * (fract(number * 0.755) - 0.5) * inside);
}

// Its colour and its share. It is laid over the screens, so that its edge stays clean.
fn sheen_at(hit: Hit, surface: Surface, base: vec3f, lit: Lit) -> vec4f {
    let material = &materials[hit.material];
    let n_dot_v = facing(surface, surface.view);
    let is_black = largest(base) < BLACK;
    var share = 0.0;
    if material.highlight > 0.0 && draw_has(hit.draw, IS_BALL) {
        share = edge(lit.tone.x, lit.tone.y, CROWN_LIGHT, 0.0);
    } else if material.highlight > 0.0 && draw_has(hit.draw, HAS_FORM) {
        let form = look_stream(hit, draws[hit.draw].strands);
        let strength = min(saturate((lit.tone.x - 0.1) * 2.2), saturate((n_dot_v.x - 0.3) * 3.0));
        let here = spindles(form.value[0], form.last, strength);
        let right = spindles(form.value[0] + form.value[1], form.last, strength);
        let below = spindles(form.value[0] + form.value[2], form.last, strength);
        // Fine spindles would be lost among dots or on pale hair, so there they join in a ribbon.
        let ribbon = select(0.05 * strength, 0.0, is_black);
        share = edge(here + ribbon, length(vec2f(right, below) - here) * filtering(), 0.0, 0.0);
    } else if is_black && material.sheen > 0.0 {
        // It thins to nothing away from the light, and where it would be a broad patch.
        let slope = width_of(n_dot_v);
        let bend = saturate((slope * surface.height - 1.5) * 0.25);
        let half = (lit.tone.x - 0.7) * bend * (0.6 * material.sheen) - 0.01;
        // A streak under a pixel wide would break up.
        share = edge(half - abs(n_dot_v.x - 0.6), slope * filtering(), 0.0, 0.0) * saturate(half / max(slope, 1e-9));
    }
    return vec4f(select(mix(base, vec3f(1.0), material.highlight), material.black_light, is_black), share);
}

// The colour that a fragment fades to, and how far.
fn fade_at(hit: Hit, fragment: Fragment) -> vec4f {
    let fade = materials[hit.material].fade;
    let share = saturate((-fragment.position.z / frame.focus - fade.y) * fade.z) * fade.x;
    return vec4f(materials[hit.material].fade_color, share);
}

// Screens leave what has faded bare.
fn with_fade(lit: Lit, fade: vec4f) -> Lit {
    let tone = vec2f(mix(lit.tone.x, 1.0, fade.a), lit.tone.y);
    return Lit(mix(lit.color, fade.rgb, fade.a), tone, mix(lit.band, 1.0, fade.a));
}
