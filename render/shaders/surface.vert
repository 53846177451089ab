uniform mat4 worldToClip;
uniform mat4 worldToView;
uniform int shading;
uniform bool storedWeights;
uniform bool showsValues;  // In place of the shown bones' weight.
uniform float influenceLimit;

out vec3 worldPosition;
out vec3 viewPosition;
out vec3 viewNormal;
out vec4 weight;  // The place on the ramp; and 1 where it is exactly 0, exactly 1, or a fault.
out vec4 tint;    // A colour or a UV, and the selection strength.

invariant gl_Position;

void main() {
    vec4 mark = fetch(marks, int(vertex));
    Skinned skinned = skin(mark);
    worldPosition = skinned.position;
    gl_Position = worldToClip * vec4(skinned.position, 1);
    // Leaves next to nothing of a triangle that has a hidden corner.
    gl_ClipDistance[0] = mark.y > 0.0 ? -1e9 : 1.0;
    viewPosition = (worldToView * vec4(skinned.position, 1)).xyz;
    viewNormal = normalize(mat3(worldToView) * skinned.normal);

    bool asShare = !storedWeights && skinned.shown.x > 0.0;
    float value = asShare ? skinned.shown.x / skinned.total : skinned.shown.x + skinned.shown.y;
    bool whole = asShare ? skinned.others == 0.0 : value >= 1.0;
    weight = vec4(value, value == 0.0, whole, skinned.total == 0.0);
    if (shading == 2) {
        weight = vec4((skinned.count - 1.0) / max(influenceLimit - 1.0, 1.0), skinned.count == 0.0, 0, skinned.count > influenceLimit);
    } else if (shading == 3) {
        weight = vec4(mark.z, mark.z == 0.0, 0, 0);
    }
    if (showsValues) weight.xyz = vec3(mark.z, mark.z == 0.0, mark.z == 1.0);
    tint = vec4(shading == 4 ? vec3(uv, 0) : skinned.colour, mark.x);
}
