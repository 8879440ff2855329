extends CharacterBody3D
## A script as one writes it for NavigationAgent3D, with only the node's type changed.

var speed = 4.0
@onready var agent: NavcoreAgent3D = $Agent


func _ready():
	agent.path_desired_distance = 0.5
	agent.target_desired_distance = 0.5
	agent.velocity_computed.connect(_move)


func _physics_process(_delta):
	if NavigationServer3D.map_get_iteration_id(agent.get_navigation_map()) == 0 or agent.is_navigation_finished():
		return
	var wanted = global_position.direction_to(agent.get_next_path_position()) * speed
	if agent.avoidance_enabled:
		agent.set_velocity(wanted)
	else:
		_move(wanted)


func _move(safe_velocity):
	velocity = safe_velocity
	move_and_slide()
