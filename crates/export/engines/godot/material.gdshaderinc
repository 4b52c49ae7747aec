// What both the surface and its outline take from an imported material.

#include "look.gdshaderinc"

group_uniforms albedo;
uniform vec4 albedo_color : source_color = vec4(1.0, 1.0, 1.0, 1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;
uniform bool vertex_colors = false;
uniform bool vertex_colors_srgb = false;
uniform vec2 uv_scale = vec2(1.0, 1.0);
uniform vec2 uv_offset = vec2(0.0, 0.0);
uniform float alpha_scissor_threshold : hint_range(0.0, 1.0) = 0.0;
group_uniforms;

// In linear light.
vec4 albedo_at(vec2 uv, vec4 vertex_color) {
	vec4 texel = texture(albedo_texture, uv);
	vec4 color = vec4(inkband_authored(texel.rgb) * inkband_authored(albedo_color.rgb), texel.a * albedo_color.a);
	vec3 painted = vertex_colors_srgb ? inkband_decoded(vertex_color.rgb) : vertex_color.rgb;
	return vertex_colors ? color * vec4(painted, vertex_color.a) : color;
}
