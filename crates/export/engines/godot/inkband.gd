extends Node
## Gives an inkband look to every mesh under this node's parent, and keeps their textures.
##
## From code: preload("inkband.gd").restyle(model, {"halftone_tiling": 90.0})

const Look := preload("look.gd")
const TABLES := preload("tables.png")
const OUTLINE := preload("outline.gdshader")
## Opaque, cut out and blended; each with one side and with both.
const SHADERS := [
	[preload("opaque.gdshader"), preload("opaque_two_sided.gdshader")],
	[preload("cut.gdshader"), preload("cut_two_sided.gdshader")],
	[preload("blend.gdshader"), preload("blend_two_sided.gdshader")],
]

## Changes to the look, by the names of the shader's parameters.
@export var settings := {}
## The name that an override's "model" is matched against.
@export var model := ""


func _ready() -> void:
	restyle(get_parent(), settings, model)


## Surfaces that already have a ShaderMaterial are left as they are.
static func restyle(root: Node, changes := {}, model_name := "") -> void:
	var meshes := root.find_children("*", "MeshInstance3D", true, false)
	if root is MeshInstance3D:
		meshes.append(root)
	var made := {}
	for node in meshes:
		var instance := node as MeshInstance3D
		if instance.mesh == null or instance.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
			continue
		var casts := false
		for surface in (1 if instance.material_override != null else instance.mesh.get_surface_count()):
			var source := instance.get_active_material(surface)
			if source != null and not source is BaseMaterial3D:
				casts = true
				continue
			var values := _values(root, instance, source, changes, model_name)
			var key := [source, values]
			if not made.has(key):
				made[key] = _material(source if source != null else StandardMaterial3D.new(), values)
			if instance.material_override != null:
				instance.material_override = made[key]
			else:
				instance.set_surface_override_material(surface, made[key])
			casts = casts or (values["shadows_enabled"] and values["shadows_cast"])
		if not casts:
			instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


static func _values(root: Node, node: Node, source: Material, changes: Dictionary, model_name: String) -> Dictionary:
	var names := {"model": [model_name], "material": [source.resource_name if source != null else ""], "node": []}
	while node != root.get_parent():
		names["node"].append(String(node.name))
		node = node.get_parent()
	var values: Dictionary = Look.SWITCHES.duplicate()
	values.merge(changes, true)
	for rule in Look.OVERRIDES:
		var applies := true
		for kind in names:
			applies = applies and (not rule.has(kind) or _matches(rule[kind], names[kind], kind == "node"))
		if applies:
			values.merge(rule["settings"], true)
	return values


static func _matches(globs: Array, names: Array, are_nodes: bool) -> bool:
	for glob: String in globs:
		# The importers rename nodes in the same way.
		var wanted := _matchable(glob.validate_node_name() if are_nodes else glob)
		for text: String in names:
			if _matchable(text).match(wanted):
				return true
	return false


## String.match() fits nothing to an empty string, and no "?" to a full stop.
static func _matchable(text: String) -> String:
	return "_" + text.replace(".", "\u0001")


static func _material(source: BaseMaterial3D, values: Dictionary) -> ShaderMaterial:
	var cover := 1
	match source.transparency:
		BaseMaterial3D.TRANSPARENCY_DISABLED:
			cover = 0
		BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS:
			cover = 2
	var all := {
		"inkband_tables": TABLES,
		"albedo_color": source.albedo_color,
		"albedo_texture": source.albedo_texture,
		"vertex_colors": source.vertex_color_use_as_albedo,
		"vertex_colors_srgb": source.vertex_color_is_srgb,
		"uv_scale": Vector2(source.uv1_scale.x, source.uv1_scale.y),
		"uv_offset": Vector2(source.uv1_offset.x, source.uv1_offset.y),
		"alpha_scissor_threshold": source.alpha_scissor_threshold if cover == 1 else 0.0,
		"emission": source.emission,
		"emission_energy": source.emission_energy_multiplier if source.emission_enabled else 0.0,
		"emission_texture": source.emission_texture,
		"emission_multiplies": source.emission_operator == BaseMaterial3D.EMISSION_OP_MULTIPLY,
		"normal_texture": source.normal_texture,
		"normal_scale": source.normal_scale if source.normal_enabled else 0.0,
		"material_unlit": source.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED,
	}
	all.merge(values, true)
	var material := _pass(SHADERS[cover][int(source.cull_mode == BaseMaterial3D.CULL_DISABLED)], all)
	material.resource_name = source.resource_name
	# A hull would show through a blended surface, and fill it with ink.
	if cover != 2 and values["lines_enabled"]:
		material.next_pass = _pass(OUTLINE, all)
	return material


static func _pass(shader: Shader, values: Dictionary) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	for key in values:
		material.set_shader_parameter(key, values[key])
	return material
