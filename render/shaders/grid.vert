layout(location = 0) in vec3 position;
layout(location = 1) in vec4 lineColour;

uniform mat4 worldToClip;

out vec4 colour;

void main() {
    gl_Position = worldToClip * vec4(position, 1);
    colour = lineColour;
}
