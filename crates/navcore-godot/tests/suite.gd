extends SceneTree
## Runs each method whose name begins with `test_`, in a scene of its own. An error that no test expects fails it.
## An argument after `--` picks the tests whose names hold it.

class Errors extends Logger:
	var seen = []

	func _log_error(_function, _file, _line, code, rationale, _notify, type, _traces):
		if type != ERROR_TYPE_WARNING:
			seen.append(code + rationale)

var errors = Errors.new()
var scene
var failures = 0


func _initialize():
	OS.add_logger(errors)
	await physics_frame
	var wanted = OS.get_cmdline_user_args()
	for method in get_script().get_script_method_list():
		if method.name.begins_with("test_") and (wanted.is_empty() or wanted[0] in method.name):
			await fresh_scene()
			var before = failures
			await call(method.name)
			expect(errors.seen.is_empty(), "no errors, but got %s" % [errors.seen.slice(0, 2)])
			errors.seen.clear()
			print("ok     " if failures == before else "FAILED ", method.name)
	OS.remove_logger(errors)
	quit(1 if failures else 0)


func fresh_scene():
	await physics_frame
	if scene:
		scene.free()
	scene = Node3D.new()
	root.add_child(scene)
	await physics_frame


func expect(truth, what):
	if not truth:
		failures += 1
		print("  expected ", what)


func expect_error(words):
	expect(errors.seen.any(func(error): return words in error), "an error with '%s', but got %s" % [words, errors.seen])
	errors.seen.clear()


func frames(count):
	for _frame in count:
		await physics_frame


## Whether something comes true within some seconds of the game.
func within(seconds, condition):
	for _frame in seconds * Engine.physics_ticks_per_second:
		await physics_frame
		if condition.call():
			return true
	return false


func add(node, properties = {}, parent = scene):
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func made(resource, properties):
	for key in properties:
		resource.set(key, properties[key])
	return resource


func solid(shape, at, body = StaticBody3D.new()):
	add(CollisionShape3D.new(), {"shape": shape}, body)
	return add(body, {"position": at})


func box(size, at, body = StaticBody3D.new()):
	return solid(made(BoxShape3D.new(), {"size": size}), at, body)


## A floor of 20 by 20, whose top is at 0.
func floor_box():
	return box(Vector3(20, 1, 20), Vector3(0, -0.5, 0))


func baked(settings = {}):
	var region = add(NavcoreRegion3D.new(), {"navigation_mesh": made(NavcoreMesh.new(), settings)})
	region.bake_navigation_mesh(false)
	return region


## A body whose origin is at its feet. It passes through others of its kind.
func capsule(at, radius = 0.48, height = 1.96, body = CharacterBody3D.new()):
	var shape = made(CapsuleShape3D.new(), {"radius": radius, "height": height})
	add(CollisionShape3D.new(), {"shape": shape, "position": Vector3.UP * height / 2}, body)
	return add(body, {"position": at, "collision_layer": 2})


func length_of(path):
	var length = 0.0
	for index in range(1, path.size()):
		length += path[index].distance_to(path[index - 1])
	return length
