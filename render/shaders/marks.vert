// Edges and vertices, on top of the surface.

uniform mat4 worldToClip;
uniform vec4 eye;          // A point; or, with w at 0, the direction to a parallel view.
uniform float lift;        // Toward the eye, per unit of distance or, in a parallel view, in metres.
uniform vec4 plainColour;  // Unselected vertices are left out if this is clear.
uniform vec3 selectionColour;
uniform float pointSize;

out vec4 colour;

void main() {
    vec4 mark = fetch(marks, int(vertex));
    vec3 position = skin(mark).position;
    gl_Position = worldToClip * vec4(position + (eye.xyz - position * eye.w) * lift, 1);
    bool selected = mark.x == 1.0;
    colour = selected ? vec4(selectionColour, min(1.0, 0.6 + pointSize)) : plainColour;
    gl_ClipDistance[0] = mark.y > 0.0 || colour.a == 0.0 ? -1e9 : 1.0;
    gl_PointSize = selected ? pointSize : 0.7 * pointSize;
}
