uniform int shading;  // Weights, all bones, influence count, difference, material.
uniform bool isProp;
uniform bool hasSelection;
uniform bool hasTexture;
uniform bool isCutOut;
uniform bool contours;
uniform sampler2D image;
uniform vec3 materialColour;
uniform vec3 ramp[5];
uniform vec3 zeroColour;
uniform vec3 oneColour;
uniform vec3 faultColour;

in vec3 viewPosition;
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

// 1 on a line at each tenth of the weight, and less where the lines would run together.
float contour() {
    float tenths = weight.x * 10.0;
    float perPixel = fwidth(tenths);
    float line = 1.0 - smoothstep(0.4, 1.2, abs(tenths - round(tenths)) / max(perPixel, 1e-6));
    return line * step(0.5, tenths) * step(tenths, 9.5) * step(1e-4, perPixel) * (1.0 - smoothstep(0.25, 0.6, perPixel));
}

void main() {
#ifdef CUTS_OUT
    if (isCutOut && texture(image, tint.xy).a < 0.3) discard;
#endif
    // Lit from the camera, and alike on both sides, since files wind their polygons either way.
    vec3 normal = normalize(viewNormal);
    if (normal.z < 0.0 && !gl_FrontFacing) normal = -normal;
    // Skinned normals stay smooth where the surface itself pinches, so the facet's own takes over as the two part.
    vec3 facet = cross(dFdx(viewPosition), dFdy(viewPosition));
    facet *= inversesqrt(max(dot(facet, facet), 1e-36));
    float parted = shading == 4 ? 0.0 : 1.0 - smoothstep(0.55, 0.985, dot(normal, facet));
    normal = normalize(mix(normal, facet, shading == 4 ? 0.0 : 0.25 + 0.7 * parted));
    float key = max(dot(normal, vec3(-0.5, 0.6, 0.62)), 0.0);
    float light = (0.26 + 0.58 * key + 0.27 * abs(normal.z)) * (1.0 - 0.25 * parted);
    float gleam = 0.13 * pow(max(dot(normal, vec3(-0.28, 0.33, 0.9)), 0.0), 28.0);
    vec3 colour = surfaceColour();
    if (contours) colour *= 1.0 - 0.6 * contour();
    // What the selection shields is dimmed.
    if (hasSelection) colour = mix(0.38 * colour + 0.3 * zeroColour, colour, tint.w);
    fragment = vec4(colour * (light + gleam), 1);
}
