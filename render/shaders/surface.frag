uniform int shading;  // Weights, all bones, influence count, difference, material.
uniform bool isProp;
uniform bool hasSelection;
uniform bool hasTexture;
uniform sampler2D image;
uniform vec3 materialColour;
uniform vec3 ramp[5];
uniform vec3 zeroColour;
uniform vec3 oneColour;
uniform vec3 faultColour;

in vec3 viewNormal;
in vec4 weight;
in vec4 tint;

out vec4 fragment;

vec3 surfaceColour() {
    if (shading == 4) return hasTexture ? materialColour * texture(image, tint.xy).rgb : materialColour;
    if (isProp) return vec3(0.36, 0.34, 0.32);
    vec3 colour = tint.rgb;
    if (shading != 1) {
        float place = weight.x * 4.0;
        colour = ramp[0];
        for (int stop = 1; stop < 5; ++stop) colour = mix(colour, ramp[stop], clamp(place - float(stop - 1), 0.0, 1.0));
        colour = mix(colour, zeroColour, smoothstep(0.3, 1.0, weight.y));
        colour = mix(colour, oneColour, smoothstep(0.6, 1.0, weight.z));
    }
    return mix(colour, faultColour, smoothstep(0.3, 0.9, weight.w));
}

void main() {
    // Lit from the camera, and alike on both sides, since files wind their polygons either way.
    vec3 normal = normalize(viewNormal);
    if (normal.z < 0.0 && !gl_FrontFacing) normal = -normal;
    float key = max(dot(normal, vec3(-0.38, 0.52, 0.765)), 0.0);
    float light = 0.3 + 0.48 * key + 0.26 * abs(normal.z);
    vec3 colour = surfaceColour();
    // What the selection shields is dimmed.
    if (hasSelection) colour = mix(0.38 * colour + 0.3 * zeroColour, colour, tint.w);
    fragment = vec4(colour * light, 1);
}
