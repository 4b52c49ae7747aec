// Fetches the frame's lamps and their shadows for the shared shading.

// L and the falloff.
fn incidence(source: LampSource, at: vec3f) -> vec4f {
    if !NEAR_LAMPS || source.near == 0u {
        return vec4f(source.place, 1.0);
    }
    let offset = source.place - at;
    let inverse = inverse_length(offset);
    let towards = offset * inverse;
    let cone = saturate((dot(towards, source.axis) - source.edge) * source.gain);
    let window = saturate(1.0 - dot(offset, offset) * source.fade) * cone;
    return vec4f(towards, window * window * min(inverse * inverse * source.full, 1.0));
}

// A lamp at a fragment, before shadows.
fn lamp_at(source: LampSource, hit: Hit, fragment: Fragment, surface: Surface) -> Lamp {
    let here = incidence(source, fragment.position);
    var lamp = lamp_on(surface, here.xyz, source.radiance, 1.0);
    lamp.weight = source.weight;
    if NEAR_LAMPS && source.near != 0u {
        let steps = steps_of(hit);
        let right = incidence(source, fragment.position + steps[0]) - here;
        let below = incidence(source, fragment.position + steps[1]) - here;
        lamp = with_falloff(lamp, surface.normal, here, right, below);
    }
    return lamp;
}

// N·L and gloss at a corner.
fn at_vertex(source: LampSource, hit: Hit, corner: vec3f, own_normal: vec3f) -> vec2f {
    let position = transformed(draws[hit.draw].to_eye, corner).xyz;
    let normal = unit(draws[hit.draw].normal_to_eye * own_normal) * select(1.0, -1.0, hit.back);
    let towards = incidence(source, position).xyz;
    let n_dot_l = dot(normal, towards);
    let n_dot_h = dot(normal, unit(towards + to_viewer(position)));
    return vec2f(n_dot_l, gloss(n_dot_h, n_dot_l, materials[hit.material].base.power));
}

fn lights_on(hit: Hit, fragment: Fragment, surface: Surface) -> Lights {
    let material = &materials[hit.material];
    var lights = no_lights();
    // Not up to a count: Mesa's software driver would compile the kernel again for that uniform at every dispatch.
    var is_last = false;
    for (var index = 0u; !is_last; index++) {
        let source = frame.lamps[index];
        is_last = source.has_next == 0u;
        var lamp = lamp_at(source, hit, fragment, surface);
        var shine: vec2f;
        if VERTEX_LIGHT && material.base.lighting == LIGHTING_VERTEX {
            let values = transpose(mat3x2f(
                at_vertex(source, hit, hit.corners[0], hit.normals[0]),
                at_vertex(source, hit, hit.corners[1], hit.normals[1]),
                at_vertex(source, hit, hit.corners[2], hit.normals[2]),
            ));
            let highlight = scalar_at(hit, values[1]);
            lamp.n_dot_l = scalar_at(hit, values[0]);
            shine = vec2f(max(highlight.x, 0.0), width_of(highlight));
        } else {
            shine = lamp_gloss(surface, lamp, material.base.power);
        }
        if SHADOWS && source.view != 0u && material.receives != 0u && lamp.n_dot_l.x > 0.0 {
            lamp.visible = visibility(locate(source, hit, fragment, lamp.towards));
        }
        lights = add_lamp(material.base, lights, surface, lamp, shine);
    }
    return lights;
}
