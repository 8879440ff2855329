extends Node3D
## Click to send the hero. The gate, the crate and a crowd get in the way.

const UNIT: PackedScene = preload("unit.tscn")
const CROWD_SIZE: int = 20
## The crowd comes in rows from here, outside the gate.
const CAMP: Vector3 = Vector3(-12, 0, 10)
const ROW: int = 5
const LEVEL_LAYER: int = 1

var crowd: Array[NavcoreCharacter3D] = []

@onready var region: NavcoreRegion3D = $Region
@onready var hero: NavcoreCharacter3D = $Hero/Character


func _ready() -> void:
	if not region.map:
		region.bake_navigation_mesh()
	hero.hint_changed.connect(($Hint as Label).set_text)


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	var key: InputEventKey = event as InputEventKey
	if not event.is_pressed() or event.is_echo():
		return
	if click:
		_click(click)
	elif key and key.keycode == KEY_D:
		_toggle_gate()
	elif key and key.keycode == KEY_C:
		_call_crowd()


func _click(click: InputEventMouseButton) -> void:
	var camera: Camera3D = $Camera
	var from: Vector3 = camera.project_ray_origin(click.position)
	var to: Vector3 = from + camera.project_ray_normal(click.position) * camera.far
	var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to, LEVEL_LAYER))
	if hit and click.button_index == MOUSE_BUTTON_LEFT:
		hero.target_position = hit.position
	elif hit and click.button_index == MOUSE_BUTTON_RIGHT:
		($Crate as Node3D).global_position = hit.position


func _toggle_gate() -> void:
	var door: StaticBody3D = $Door
	door.visible = not door.visible
	($Door/Shape as CollisionShape3D).disabled = not door.visible
	($Door/Obstacle as NavcoreObstacle3D).enabled = door.visible


func _call_crowd() -> void:
	for number: int in range(crowd.size(), CROWD_SIZE):
		var unit: CharacterBody3D = UNIT.instantiate()
		unit.position = CAMP + Vector3(number % ROW, 0, floorf(number / float(ROW)))
		add_child(unit)
		crowd.append(unit.get_node("Character"))
	for follower: NavcoreCharacter3D in crowd:
		follower.target_position = ($Hero as Node3D).global_position
