// The look on a surface, for Godot 4.4 or later.
//
// Godot calls light() once for each light, and nothing after the last. So ALBEDO is black, which frees DIFFUSE_LIGHT to
// carry the sum of the lights so far, and each call replaces SPECULAR_LIGHT with the finished colour for that sum.

#include "material.gdshaderinc"

group_uniforms emission_and_normals;
uniform vec3 emission : source_color = vec3(0.0, 0.0, 0.0);
uniform float emission_energy = 1.0;
uniform sampler2D emission_texture : source_color, hint_default_black, filter_linear_mipmap, repeat_enable;
// Whether the texture multiplies the colour; else it is added.
uniform bool emission_multiplies = false;
uniform sampler2D normal_texture : hint_normal, filter_linear_mipmap, repeat_enable;
uniform float normal_scale = 1.0;
uniform bool material_unlit = false;
group_uniforms;

varying vec3 mesh_position;

// From fragment() to light(), where derivatives are not reliable.
varying vec3 own_color;
varying vec3 own_emission;
varying vec3 to_eye;
varying vec3 normal_dx;
varying vec3 normal_dy;
varying vec2 mesh_uv;
varying vec4 mesh_uv_slopes;
varying vec3 mesh_place;
varying vec3 mesh_place_dx;
varying vec3 mesh_place_dy;

void vertex() {
	mesh_position = VERTEX;
}

void fragment() {
	vec2 uv = UV * uv_scale + uv_offset;
	vec4 albedo = albedo_at(uv, COLOR);
#ifdef INKBAND_CUT
	ALPHA = albedo.a;
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef INKBAND_BLEND
	ALPHA = albedo.a;
#endif
	vec3 glow = inkband_authored(texture(emission_texture, uv).rgb);
	vec3 glow_color = inkband_authored(emission);
	own_color = albedo.rgb;
	own_emission = (emission_multiplies ? glow_color * glow : glow_color + glow) * emission_energy;
	to_eye = PROJECTION_MATRIX[3][3] > 0.5 ? vec3(0.0, 0.0, 1.0) : VIEW;
	normal_dx = dFdx(normalize(NORMAL));
	normal_dy = dFdy(normalize(NORMAL));
	mesh_uv = UV;
	mesh_uv_slopes = vec4(dFdx(UV), dFdy(UV));
	mesh_place = mesh_position;
	mesh_place_dx = dFdx(mesh_position);
	mesh_place_dy = dFdy(mesh_position);

	ALBEDO = vec3(0.0);
	SPECULAR = 0.0;
	NORMAL_MAP = texture(normal_texture, uv).rgb;
	NORMAL_MAP_DEPTH = normal_scale * inkband_bump_strength();
}

void light() {
	InkbandSurface surface = inkband_surface_at(NORMAL, normal_dx, normal_dy, to_eye, FRAGCOORD.xy, VIEWPORT_SIZE);
	surface = inkband_with_uv(surface, mesh_uv, mesh_uv_slopes.xy, mesh_uv_slopes.zw);
	surface = inkband_with_place(surface, mesh_place, mesh_place_dx, mesh_place_dy);

	// LIGHT_COLOR holds the light's energy times π. ATTENUATION is the shadow, times a near light's falloff.
	vec3 color = LIGHT_COLOR / PI;
	InkbandLamp lamp = inkband_near_lamp_on(surface, LIGHT, color, vec3(ATTENUATION, 0.0, 0.0), 1.0);
	if (LIGHT_IS_DIRECTIONAL) {
		lamp = inkband_lamp_on(surface, LIGHT, color, inkband_crisp(ATTENUATION, fwidth(ATTENUATION)));
	}

	// The earlier lights' derivatives are not kept, so the surface's bend stands in for them.
	vec3 key = inkband_authored(key_light_color) * key_light_energy;
	float earlier = dot(DIFFUSE_LIGHT, INKBAND_LUMA);
	float blur = earlier > 0.0 ? 0.5 * dot(key, INKBAND_LUMA) * (length(normal_dx) + length(normal_dy)) : 0.0;
	InkbandLights lights = inkband_no_lights();
	lights.sum = InkbandSum(vec3(earlier, 0.0, 0.0), blur, earlier, DIFFUSE_LIGHT, vec2(0.0));
	lights = inkband_add_light(lights, surface, lamp);
	lights.key_color = key;
	lights.key_weight = dot(key, INKBAND_LUMA);
	lights.key = lamp.n_dot_l;

	// Where no light arrives, the shade follows the key light, or else the first directional one.
	bool leads = dot(color - 0.99 * key, INKBAND_LUMA) >= 0.0 || inkband_largest(SPECULAR_LIGHT) <= 0.0;
	if (lights.sum.x.x > earlier || (LIGHT_IS_DIRECTIONAL && earlier <= 0.0 && leads)) {
		DIFFUSE_LIGHT = lights.sum.radiance;
		SPECULAR_LIGHT = inkband_shade(lights, surface, own_color, vec3(0.0), own_emission, material_unlit);
	}
}
