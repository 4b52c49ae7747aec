#version 300 es
// Stands in for the built-ins of Godot's spatial shaders. Like Godot's language, GLSL ES converts no type unasked.
precision highp float;
precision highp int;

const float PI = 3.14159265;
uniform bool OUTPUT_IS_SRGB, LIGHT_IS_DIRECTIONAL;
uniform float ATTENUATION;
uniform vec2 UV, VIEWPORT_SIZE;
uniform vec3 VIEW, LIGHT, LIGHT_COLOR;
uniform vec4 COLOR, FRAGCOORD;
uniform mat3 MODELVIEW_NORMAL_MATRIX;
uniform mat4 MODELVIEW_MATRIX, PROJECTION_MATRIX;

float ALPHA, ALPHA_SCISSOR_THRESHOLD, SPECULAR, NORMAL_MAP_DEPTH;
vec3 VERTEX, NORMAL, ALBEDO, NORMAL_MAP, DIFFUSE_LIGHT, SPECULAR_LIGHT;
