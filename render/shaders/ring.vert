uniform vec4 area;  // Two corners, in clip space.

out vec2 place;

void main() {
    place = mix(area.xy, area.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(place, 0, 1);
}
