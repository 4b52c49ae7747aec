// Copies a finished piece into a window's texture.

struct Piece {
    origin: vec2u,
    size: vec2u,
}

@group(0) @binding(0) var<uniform> piece: Piece;
@group(0) @binding(1) var<storage, read> picture: array<u32>;
@group(0) @binding(2) var target_texture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn present(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < piece.size) {
        let color = unpack4x8unorm(picture[id.y * piece.size.x + id.x]);
        // The interface blends encoded values, premultiplied.
        textureStore(target_texture, piece.origin + id.xy, vec4f(color.rgb * color.a, color.a));
    }
}
