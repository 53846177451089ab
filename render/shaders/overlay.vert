layout(location = 0) in vec2 pixel;
layout(location = 1) in vec4 shapeIn;
layout(location = 2) in vec4 colourIn;

uniform vec2 sizePixels;

out vec4 shape;
out vec4 colour;

void main() {
    gl_Position = vec4((pixel / sizePixels * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    shape = shapeIn;
    colour = colourIn;
}
