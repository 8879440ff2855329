// The GLSL programs, each as its vertex and fragment source.

const COMMON = `#version 300 es
precision highp float;
uniform mat4 matrix;
uniform vec3 eye;
uniform vec4 colour, high;
uniform float slice, pull, lit, halfHeight;

// Slides a point towards the eye. It keeps its place on the screen, and wins over the ground that it lies on.
vec4 project(vec3 point) {
  float range = distance(eye, point);
  return matrix * vec4(mix(point, eye, min(0.5, pull / range)), 1.0);
}
`;

const FRAGMENT = `${COMMON}
in vec3 place, tint;
out vec4 pixel;
void main() {
  vec3 normal = cross(dFdx(place), dFdy(place));
  if (place.y > slice) discard;
  pixel = mix(colour, high, clamp(0.5 + 0.5 * place.y / halfHeight, 0.0, 1.0)) * vec4(tint, 1.0);
  if (lit > 0.0) {
    normal = normalize(normal);
    pixel.rgb *= 0.5 + 0.38 * dot(normal, vec3(0.5, 0.85, 0.1)) + 0.14 * dot(normal, normalize(eye - place));
  }
}`;

export const PLAIN = [
  `${COMMON}
layout(location = 0) in vec3 point;
out vec3 place, tint;
void main() {
  place = point;
  tint = vec3(1.0);
  gl_Position = project(point);
}`,
  FRAGMENT,
];

/** One instance for each line, as a strip of four corners. */
export const RIBBON = [
  `${COMMON}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
uniform vec2 width;
out vec3 place, tint;

// Cuts the line at the near plane, behind which it has no direction on the screen.
vec4 inFront(vec4 end, vec4 other) {
  float here = end.z + end.w, there = other.z + other.w;
  return here < 0.0 && there > 0.0 ? mix(end, other, here / (here - there)) : end;
}

void main() {
  vec4 a = inFront(project(from), project(to)), b = inFront(project(to), project(from));
  vec2 along = normalize((b.xy / b.w - a.xy / a.w) / width + 1e-6);
  bool isFar = gl_VertexID > 1;
  vec2 side = vec2(-along.y, along.x) * (gl_VertexID % 2 == 0 ? 1.0 : -1.0);
  place = isFar ? to : from;
  tint = vec3(1.0);
  gl_Position = isFar ? b : a;
  gl_Position.xy += (side + along * (isFar ? 0.4 : -0.4)) * width * gl_Position.w;
}`,
  FRAGMENT,
];

/** One instance for each unit. */
export const UNITS = [
  `${COMMON}
layout(location = 0) in vec3 point;
layout(location = 1) in vec3 feet;
layout(location = 2) in vec3 heading;
layout(location = 3) in vec3 paint;
uniform vec2 body;
out vec3 place, tint;
void main() {
  vec3 side = vec3(heading.z, 0.0, -heading.x);
  place = feet + (side * point.x + heading * point.z) * body.x + vec3(0.0, point.y * body.y, 0.0);
  tint = paint;
  gl_Position = project(place);
}`,
  FRAGMENT,
];
