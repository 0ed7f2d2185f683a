# Draws jobs.json in Godot 3; see scenes.py.
extends SceneTree


func open(path: String, mode: int) -> File:
	var file := File.new()
	assert(file.open("res://" + path, mode) == OK)
	return file


func add_sprites(job: Dictionary, view: Viewport) -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = open(job.shader, File.READ).get_as_text()
	for name in job.textures:
		material.set_shader_param(name, load("res://" + job.textures[name]))
	for name in job.uniforms:
		material.set_shader_param(name, job.uniforms[name])
	for each in job.sprites:
		var sprite := Sprite.new()
		sprite.texture = load("res://" + job.textures.picture)
		sprite.material = material
		sprite.centered = false
		sprite.region_enabled = true
		sprite.region_rect = Rect2(job.part[0], job.part[1], job.part[2], job.part[3])
		sprite.position = Vector2(each.at[0], each.at[1])
		sprite.self_modulate = Color8(each.tint[0], each.tint[1], each.tint[2], each.tint[3])
		view.add_child(sprite)


func _initialize() -> void:
	var calls := []
	for job in parse_json(open("jobs.json", File.READ).get_as_text()):
		VisualServer.set_default_clear_color(Color8(job.backdrop[0], job.backdrop[1], job.backdrop[2]))
		var view := Viewport.new()
		view.size = Vector2(job.size[0], job.size[1])
		view.usage = Viewport.USAGE_2D
		view.render_target_v_flip = true
		view.render_target_update_mode = Viewport.UPDATE_ALWAYS
		root.add_child(view)
		add_sprites(job, view)
		yield(self, "idle_frame")
		yield(VisualServer, "frame_post_draw")
		var image := view.get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8)
		open(job.output, File.WRITE).store_buffer(image.get_data())
		calls.append(null)  # It does not batch sprites whose shader reads the vertex colour.
		view.queue_free()
	var name := "Godot %s on %s" % [Engine.get_version_info().string, VisualServer.get_video_adapter_name()]
	open("report.json", File.WRITE).store_string(to_json({"name": name, "calls": calls}))
	quit()
