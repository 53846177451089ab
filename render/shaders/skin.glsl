// Skinning, as core/deform/evaluated_pose.cpp does it. A test holds the two together.

layout(location = 0) in vec3 restPosition;
layout(location = 1) in uint vertex;
layout(location = 2) in vec4 restNormal;
layout(location = 3) in vec2 uv;

uniform usampler2D pageTable;   // Each page's first slot and stride.
uniform usampler2D influences;  // A bone, and the bits of its weight.
uniform sampler2D joints;       // Three matrix rows, then: deforms, is shown, packed colour.
uniform sampler2D duals;        // Real part, dual part, scale.
uniform sampler2D marks;        // Selection strength, hidden, a value to show, dual-quaternion blend.

// Each of those is an array, folded into rows of 4096.
#define fetch(table, index) texelFetch(table, ivec2((index) & 4095, (index) >> 12), 0)

uniform int firstJoint;    // Negative for a prop.
uniform float dualBlend;   // For all vertices; negative where each has its own.
uniform mat4 rigidMatrix;
uniform mat4 placement;

struct Skinned {
    vec3 position;
    vec3 normal;
    float total;        // Of the deforming weights.
    float count;
    vec2 shown;         // The shown bones' weight: deforming, and not.
    float others;       // The deforming weight that is not shown.
    vec3 colour;        // The bones' own colours, blended.
};

vec3 turn(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void blendDuals(int first, int stride, int strongest, float amount, inout Skinned result) {
    vec4 reference = fetch(duals, 3 * strongest);
    vec4 real = vec4(0);
    vec4 dual = vec4(0);
    vec3 scale = vec3(0);
    for (int slot = 0; slot < stride; ++slot) {
        uvec2 influence = fetch(influences, first + slot).xy;
        int joint = firstJoint + int(influence.x);
        float weight = uintBitsToFloat(influence.y) * fetch(joints, 4 * joint + 3).x / result.total;
        vec4 own = fetch(duals, 3 * joint);
        float aligned = dot(own, reference) < 0.0 ? -weight : weight;
        real += own * aligned;
        dual += fetch(duals, 3 * joint + 1) * aligned;
        scale += fetch(duals, 3 * joint + 2).xyz * weight;
    }
    dual /= length(real);
    real = normalize(real);
    vec3 moved = turn(real, restPosition * scale) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    result.position = mix(result.position, moved, amount);
    result.normal = mix(result.normal, turn(real, restNormal.xyz * scale), amount);
}

Skinned skin(vec4 mark) {
    Skinned result = Skinned(vec3(0), vec3(0), 0.0, 0.0, vec2(0), 0.0, vec3(0));
    uvec2 page = fetch(pageTable, int(vertex >> 8u)).xy;
    int stride = firstJoint < 0 ? 0 : int(page.y);
    int first = int(page.x + (vertex & 255u) * page.y);
    mat3x4 blend = mat3x4(0);
    float largest = 0.0;
    int strongest = 0;
    for (int slot = 0; slot < stride; ++slot) {
        uvec2 influence = fetch(influences, first + slot).xy;
        if (influence.y == 0u) break;
        int joint = firstJoint + int(influence.x);
        vec4 about = fetch(joints, 4 * joint + 3);
        float stored = uintBitsToFloat(influence.y);
        float weight = stored * about.x;
        blend += mat3x4(fetch(joints, 4 * joint), fetch(joints, 4 * joint + 1), fetch(joints, 4 * joint + 2)) * weight;
        result.total += weight;
        result.count += about.x;
        result.shown += vec2(weight, stored - weight) * about.y;
        result.others += weight * (1.0 - about.y);
        result.colour += vec3((ivec3(about.z) >> ivec3(0, 8, 16)) & 255) * weight;
        if (weight > largest) {
            largest = weight;
            strongest = joint;
        }
    }
    if (result.total == 0.0) {
        result.position = (rigidMatrix * vec4(restPosition, 1)).xyz;
        result.normal = mat3(rigidMatrix) * restNormal.xyz;
        return result;
    }
    result.position = vec4(restPosition, 1) * blend / result.total;
    result.normal = vec4(restNormal.xyz, 0) * blend / result.total;
    result.colour /= 255.0 * result.total;
    float amount = dualBlend < 0.0 ? mark.w : dualBlend;
    if (amount > 0.0) blendDuals(first, stride, strongest, amount, result);
    result.position = (placement * vec4(result.position, 1)).xyz;
    result.normal = mat3(placement) * result.normal;
    return result;
}
