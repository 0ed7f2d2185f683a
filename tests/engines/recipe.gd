# Saves what the script of palut-recipes(7) shows. Arguments: the file, and the backdrop's colour.
extends SceneTree


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	RenderingServer.set_default_clear_color(Color(arguments[1]))
	root.add_child(load("res://army.gd").new())
	await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://" + arguments[0])
	quit()
