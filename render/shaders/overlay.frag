uniform float pixelRatio;

in vec4 shape;  // A place along and across a capsule, then its half length and its radius.
in vec4 colour;

out vec4 fragment;

void main() {
    float outside = length(vec2(max(abs(shape.x) - shape.z, 0.0), shape.y)) - shape.w;
    fragment = vec4(colour.rgb, colour.a * clamp(0.5 - outside * pixelRatio, 0.0, 1.0));
}
