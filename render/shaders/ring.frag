// Draws where the brush's ball cuts the picture, so the ring follows the surface without redrawing it.

uniform sampler2D depth;
uniform mat4 clipToBrush;  // To a space in which the brush is the unit ball.
uniform float pixelSize;   // In that space.
uniform vec3 ringColour;

in vec2 place;

out vec4 fragment;

void main() {
    float z = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).x;
    vec4 point = clipToBrush * vec4(place, z * 2.0 - 1.0, 1);
    float radius = length(point.xyz / point.w);
    float slope = clamp(length(vec2(dFdx(radius), dFdy(radius))), 0.3 * pixelSize, 6.0 * pixelSize);
    float pixels = abs(radius - 1.0) / slope;
    float line = clamp(1.5 - pixels, 0.0, 1.0);
    float outline = clamp(2.6 - pixels, 0.0, 1.0) * 0.55;
    fragment = vec4(ringColour * line, z < 1.0 ? max(line, outline) : 0.0);
}
