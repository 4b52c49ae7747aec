// Draws lines: the back of a hull that stands off the curved faces, and a stroke along each edge.

// The vertex attributes that `mesh.rs` writes.
struct Stroke {
    @location(8) along: vec4f,
    @location(9) wing: vec4f,
    @location(10) other_wing: vec4f,
}

// Widths by which a stroke is lifted towards the eye, clear of the faces beside it.
const STROKE_LIFT = 1.5;

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> pens: Pens;
// Towards the brightest directional light, in the world.
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage> key_light: vec4f;

// One hull draws both silhouettes and contours, as silhouettes if those are on.
fn outline_kind() -> u32 {
    return select(LINE_CONTOUR, LINE_SILHOUETTE, pens.lines[LINE_SILHOUETTE].width >= 0.0);
}

// As a share of the picture's height; 0 where a kind is not drawn.
fn pen_width(kind: u32) -> f32 {
    let width = max(pens.lines[kind].width, 0.0);
    return select(width, pens.pixels / bound::view.viewport.w, pens.pixels > 0.0 && width > 0.0);
}

// An outline is wider where it faces away from the light. `normal` is in view space.
fn swelling(normal: vec3f) -> f32 {
    let across = unit(vec3f((bound::view.view_from_world * key_light).xy, 0.0));
    return 1.0 + pens.swell * saturate(0.5 - 0.7 * dot(normal, across));
}

// Where a vertex goes in view space, and with which pen.
struct Mark {
    position: vec3f,
    pen: u32,
}

// The step towards the eye that brings a point one unit nearer, and leaves it in its place in the picture.
fn nearer(at: vec3f) -> vec3f {
    return vec3f(select(vec2f(0.0), at.xy / select(at.z, -1e-9, at.z == 0.0), is_perspective()), 1.0);
}

fn hull_mark(at: vec3f, normal: vec3f) -> Mark {
    let width = pen_width(outline_kind()) * swelling(normal) * max(picture_height(at.z), 0.0);
    // Set back, so that a shallow dent does not let it through.
    return Mark(at + (normal - nearer(at)) * width, outline_kind());
}

// `way` runs along the edge, and `hand` is -1 where the mesh is mirrored.
fn stroke_mark(stroke: Stroke, to_view: mat3x3f, at: vec3f, way: vec3f, hand: f32) -> Mark {
    let kinds = u32(stroke.wing.w);
    let to_eye = select(vec3f(0.0, 0.0, 1.0), -at, is_perspective());
    // Whether each face lies to the left of the edge as it is seen. The first does if it shows its front.
    let first_left = dot(cross(way, to_view * stroke.wing.xyz), to_eye) > 0.0;
    let second_left = dot(cross(way, to_view * stroke.other_wing.xyz), to_eye) > 0.0;
    let leftwards = unit(vec3f(cross(to_eye, way).xy, 0.0));
    let height = picture_height(at.z);

    var pen = LINE_CREASE;
    let span = stroke.along.w * length(way) / length(stroke.along.xyz);
    var width = pen_width(LINE_CREASE) * saturate(span / max(abs(height) * pens.detail, 1e-20) - 1.0);
    // How much of the width lies to the left of the edge, and how much to the right.
    var sides = vec2f(0.5);
    var lifts = vec2f(STROKE_LIFT);
    if (kinds & IS_BORDER) != 0u {
        pen = select(outline_kind(), LINE_BORDER, pen_width(LINE_BORDER) > 0.0);
        width = pen_width(pen);
    } else if (kinds & IS_HARD) != 0u && first_left == second_left && pen_width(outline_kind()) > 0.0 {
        // The surface folds back here. Like the hull that it continues, the line lies outside.
        // It leans away as the hull does, and so thins to a crease where it stands close before something.
        let outline = pen_width(outline_kind()) * swelling(select(leftwards, -leftwards, first_left));
        let inside = min(0.5 * width / outline, 0.5);
        pen = outline_kind();
        width = outline;
        sides = vec2f(inside, 1.0);
        lifts = vec2f(STROKE_LIFT * (0.5 + 2.0 * inside), -1.0);
        sides = select(sides.yx, sides, first_left);
        lifts = select(lifts.yx, lifts, first_left);
    } else if (kinds & IS_SEAM) != 0u && pen_width(LINE_MATERIAL) > width {
        pen = LINE_MATERIAL;
        width = pen_width(LINE_MATERIAL);
    }
    let two_sided = (pbr_bindings::material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;
    if !two_sided && first_left != second_left && first_left != (hand > 0.0) {
        width = 0.0;
    }

    // The corners go round the start from left to right, and on round the end.
    let corner = stroke.other_wing.w;
    let angle = (corner - floor(corner / 4.0)) * (PI / 3.0);
    let forwards = vec3f(leftwards.y, -leftwards.x, 0.0);
    let across = cos(angle) * select(sides.y, sides.x, cos(angle) > 0.0);
    let offset = leftwards * across - forwards * (sin(angle) * max(sides.x, sides.y));
    let lift = mix(lifts.y, lifts.x, 0.5 + 0.5 * cos(angle));
    return Mark(at + (offset + nearer(at) * lift) * (width * height), pen);
}

@vertex
fn vertex(in: Vertex, stroke: Stroke) -> Varyings {
    let morphed = morphed_of(in);
    let placement = placement_of(in);
    var out = posed(in, morphed, placement);
    let to_view = linear_part(bound::view.view_from_world) * linear_part(placement);
    let hand = sign(determinant(to_view));
    let at = (bound::view.view_from_world * out.world_position).xyz;
    let normal = unit(linear_part(bound::view.view_from_world) * out.world_normal);

    var mark = hull_mark(at, normal);
    // Positive where the hull is to be drawn from behind, negative where a mirror has turned that round.
    var facing = hand * sign(bound::view.clip_from_view[0].x * bound::view.clip_from_view[1].y);
    if stroke.wing.w != 0.0 {
        mark = stroke_mark(stroke, to_view, at, to_view * (stroke.along.xyz + morphed[2]), hand);
        facing = 0.0;
    } else if pen_width(outline_kind()) == 0.0 {
        mark.position = vec3f(0.0);
    }
    out.position = bound::view.clip_from_view * vec4f(mark.position, 1.0);
    out.own = vec4f(f32(mark.pen), facing, 0.0, 0.0);
    return out;
}

@fragment
fn fragment(in: VertexOutput, @location(8) own: vec4f, @builtin(front_facing) wound: bool) -> @location(0) vec4f {
    let here = material_at(in, true);
    // Here and not by culling, which would ink a model all over once it is mirrored.
    if own.y * select(-1.0, 1.0, wound) > 0.0 {
        discard;
    }
    let pen = pens.lines[u32(own.x + 0.5)];
    let base = graded(pens.shading, here.material.base_color.rgb * pens.tint);
    let color = saturate(ink_color(pen.ink_kind, pen.ink, base));
    return pbr_functions::main_pass_post_lighting_processing(here, vec4f(color, 1.0));
}
