// The look's outline, as a material's next pass: the back of the mesh, enlarged by the line's width.

shader_type spatial;
render_mode unshaded, cull_front, depth_draw_always, skip_vertex_transform;

#include "material.gdshaderinc"

void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	NORMAL = normalize(MODELVIEW_NORMAL_MATRIX * NORMAL);
	bool orthographic = PROJECTION_MATRIX[3][3] > 0.5;
	vec3 view = orthographic ? vec3(0.0, 0.0, 1.0) : normalize(-VERTEX);
	float pixel = 2.0 * (orthographic ? 1.0 : -VERTEX.z) / (abs(PROJECTION_MATRIX[1][1]) * VIEWPORT_SIZE.y);
	float width = inkband_silhouette_width(VIEWPORT_SIZE.y) * inkband_swelling(NORMAL, key_light_direction);
	VERTEX += inkband_hull_offset(NORMAL, view) * (width * pixel);
}

void fragment() {
	vec4 albedo = albedo_at(UV * uv_scale + uv_offset, COLOR);
	if (albedo.a < alpha_scissor_threshold || inkband_silhouette_width(1080.0) <= 0.0) {
		discard;
	}
	vec3 ink = inkband_silhouette_color(albedo.rgb);
	// The Compatibility renderer takes ALBEDO as sRGB.
	ALBEDO = OUTPUT_IS_SRGB ? max(1.055 * pow(ink, vec3(1.0 / 2.4)) - 0.055, vec3(0.0)) : ink;
	// A pass that writes ALPHA casts no shadow.
	ALPHA = 1.0;
}
