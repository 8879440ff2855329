extends "suite.gd"
## Plays the demo with its own mouse buttons and keys.

const OUTSIDE = Vector3(-10, 0, 9)

var demo


func start():
	root.size = Vector2i(1152, 648)
	demo = add(load("res://demo.tscn").instantiate())
	await demo.region.bake_finished
	await frames(2)


func click(point, button = MOUSE_BUTTON_LEFT):
	var place = demo.get_node("Camera").unproject_position(point)
	root.push_input(made(InputEventMouseButton.new(), {"position": place, "button_index": button, "pressed": true}), true)


func press(key):
	root.push_input(made(InputEventKey.new(), {"keycode": key, "pressed": true}))


func goes_to(point, seconds):
	click(point)
	return await within(seconds, demo.hero.is_target_reached) and demo.get_node("Hero").position.distance_to(point) < 0.5


func test_the_hero_goes_round_a_shut_gate_and_through_an_open_one():
	await start()
	expect(not await goes_to(OUTSIDE, 5) and await goes_to(OUTSIDE, 40), "a long way out")
	press(KEY_D)
	expect(await goes_to(Vector3(-8, 0, -5), 5), "a short way back")


func test_the_crate_is_moved_into_the_way():
	await start()
	var across = func(): return demo.region.map.intersect_ray(OUTSIDE + Vector3.LEFT * 2, OUTSIDE + Vector3.RIGHT * 2)
	expect(across.call().is_empty(), "a clear way")
	click(OUTSIDE, MOUSE_BUTTON_RIGHT)
	await frames(3)
	expect(not across.call().is_empty(), "a blocked way")


func test_the_hero_climbs_the_ladder_and_jumps_the_gaps():
	await start()
	expect(await goes_to(Vector3(-30, 6, 13), 60), "it on the lookout")
	demo.hero.target_position = Vector3(26, 4, -18)
	expect(await within(90, demo.hero.is_target_reached), "it beyond the gaps")


func test_the_crowd_comes_through_the_gate():
	await start()
	press(KEY_D)
	press(KEY_C)
	expect(await within(40, func(): return demo.crowd.all(func(unit): return unit.is_target_reached())), "all to arrive")
	expect(demo.crowd.size() == 20 and demo.crowd.all(func(unit): return unit.distance_to_target() < 4), "all round the hero")
