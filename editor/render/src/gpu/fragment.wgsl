// Shades in linear light, and gives out sRGB, as egui and PNG files have it. It follows on from `vertex.wgsl`.

struct Slot {
    // The first row of its transform, and then its set of coordinates, or -1 for no texture.
    u: vec4<f32>,
    // The second row, and then its strength.
    v: vec4<f32>,
}

struct Material {
    colour: vec4<f32>,
    emissive: vec4<f32>,
    metallic: f32,
    roughness: f32,
    // A solid pixel with a lower alpha is dropped.
    cutoff: f32,
    is_veiled: u32,
    slots: array<Slot, 5>,
}

@group(0) @binding(2) var shadow_map: texture_depth_2d;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var colour_map: texture_2d<f32>;
@group(1) @binding(2) var colour_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metal_map: texture_2d<f32>;
@group(1) @binding(6) var metal_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

override LIT: bool;
override COLOUR_MAP: bool;
override OTHER_MAPS: bool;

// In the order of `Finish`.
const FIGURE = 1u;
const FLAT = 2u;
const FLOOR = 3u;
const GRID_ONLY = 4u;

// How much of a sheared thing is kept, above the cut, to outline it.
const SLICE = 0.01;

const SKY = vec3(0.5, 0.54, 0.62);
const GROUND = vec3(0.27, 0.25, 0.23);

struct Surface {
    diffuse: vec3<f32>,
    specular: vec3<f32>,
    roughness: f32,
    normal: vec3<f32>,
    to_eye: vec3<f32>,
}

fn coordinates(slot: Slot, uvs: vec4<f32>) -> vec2<f32> {
    let uv = vec3(select(uvs.xy, uvs.zw, slot.u.w > 0.5), 1.0);
    return vec2(dot(slot.u.xyz, uv), dot(slot.v.xyz, uv));
}

fn texel(map: texture_2d<f32>, how: sampler, index: u32, in: Fragment) -> vec4<f32> {
    let slot = material.slots[index];
    if !select(OTHER_MAPS, COLOUR_MAP, index == 0u) || slot.u.w < 0.0 {
        return vec4(1.0);
    }
    return textureSample(map, how, coordinates(slot, in.uvs));
}

fn base_colour(in: Fragment) -> vec4<f32> {
    return material.colour * saturate(in.colour) * texel(colour_map, colour_sampler, 0u, in);
}

// The tangents are found from how the texture lies on the screen, so a file need not have them.
fn bumped(normal: vec3<f32>, in: Fragment) -> vec3<f32> {
    let slot = material.slots[3];
    if !OTHER_MAPS || slot.u.w < 0.0 {
        return normal;
    }
    let bump = (texel(normal_map, normal_sampler, 3u, in).xyz * 2.0 - 1.0) * vec3(slot.v.w, slot.v.w, 1.0);
    let uv = coordinates(slot, in.uvs);
    let across = dpdx(uv);
    let down = dpdy(uv);
    let hand = sign(across.x * down.y - across.y * down.x);
    let right = (dpdx(in.world) * down.y - dpdy(in.world) * across.y) * hand;
    let up = (dpdx(in.world) * down.x - dpdy(in.world) * across.x) * hand;
    let frame = mat3x3(unit(right - normal * dot(normal, right)), unit(up - normal * dot(normal, up)), normal);
    return unit(frame * bump);
}

// What the eye gets of a light of 1 from one direction: Lambert's diffuse, and GGX's highlight.
fn reflected(surface: Surface, to_light: vec3<f32>) -> vec3<f32> {
    let half = unit(to_light + surface.to_eye);
    let facing = saturate(dot(surface.normal, to_light));
    let seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    let alpha = surface.roughness * surface.roughness;
    let aligned = saturate(dot(surface.normal, half));
    let spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    let visible = 0.5 / mix(2.0 * facing * seen, facing + seen, alpha);
    let fresnel = mix(surface.specular, vec3(1.0), pow(1.0 - saturate(dot(half, to_light)), 5.0));
    return (surface.diffuse + fresnel * min(spread * spread * visible, 64.0)) * facing;
}

// The sky above and the ground below, blurred from 0 to 1. The sky is brighter on the sun's side, so that walls in the
// shade can be told apart.
fn surroundings(way: vec3<f32>, blur: f32) -> vec3<f32> {
    let above = saturate(0.5 + 0.5 * way.y / max(blur, 0.08));
    return mix(GROUND, SKY, above) * (1.0 + 0.3 * dot(way.xz, globals.to_sun.xz + vec2(-0.3, 0.3)));
}

fn ambient(surface: Surface) -> vec3<f32> {
    let seen = saturate(dot(surface.normal, surface.to_eye));
    // Karis's fit of how much of its surroundings a rough surface mirrors.
    let fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let terms = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * seen)) * fit.x + fit.y) + fit.zw;
    let mirrored = surroundings(reflect(-surface.to_eye, surface.normal), surface.roughness);
    // Rough metal gets back the light that bounces more than once.
    let shine = (surface.specular * terms.x + terms.y) * (1.0 + surface.specular * (1.0 / (terms.x + terms.y) - 1.0));
    // A little light from the eye keeps shapes round where the sun does not reach.
    let diffuse = surroundings(surface.normal, 1.0) + 0.14 * seen;
    return (surface.diffuse * diffuse + shine * mirrored * 1.4) * globals.sky;
}

// From 0, in shadow, to 1.
fn sunlit(world: vec3<f32>, facet: vec3<f32>) -> f32 {
    let lifted = world + (facet * 2.2 + globals.to_sun.xyz) * globals.shadow_texel;
    let at = (globals.to_shadow * vec4(lifted, 1.0)).xyz;
    let outside = smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
    if globals.shadow_texel == 0.0 || outside == 1.0 {
        return 1.0;
    }
    let uv = at.xy * vec2(0.5, -0.5) + 0.5;
    let step = 1.0 / vec2<f32>(textureDimensions(shadow_map));
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2(f32(tap % 3 - 1), f32(tap / 3 - 1)) * step;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, saturate(at.z));
    }
    return mix(lit / 9.0, 1.0, outside);
}

fn lamplight(surface: Surface, world: vec3<f32>) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var index = 0u; index < globals.lamp_count; index++) {
        let lamp = globals.lamps[index];
        let to_lamp = lamp.place.xyz - world * lamp.place.w;
        let square = max(dot(to_lamp, to_lamp), 0.01);
        let way = unit(to_lamp);
        let cone = saturate(dot(lamp.cone, vec4(-way, 1.0)));
        let spent = square * lamp.light.w;
        sum += reflected(surface, way) * lamp.light.rgb * cone * cone * saturate(1.0 - spent * spent) / square;
    }
    return sum;
}

// Khronos's PBR Neutral: colours stay as they were painted, until they are nearly too bright to show.
fn tone_mapped(light: vec3<f32>) -> vec3<f32> {
    let least = min(light.r, min(light.g, light.b));
    let colour = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(colour.r, max(colour.g, colour.b));
    if peak < 0.76 {
        return colour;
    }
    let shown = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(colour * shown / peak, vec3(shown), 1.0 - 1.0 / (0.15 * (peak - shown) + 1.0));
}

fn to_srgb(linear: vec3<f32>) -> vec3<f32> {
    let light = saturate(linear);
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

// How much of a pixel the lines of a grid cover. They fade out before they are too close to tell apart.
fn grid(cell: vec3<f32>, pixel: vec3<f32>, normal: vec3<f32>) -> f32 {
    let to_line = abs(fract(cell - 0.5) - 0.5) / max(pixel, vec3(1e-6));
    let cover = (1.0 - min(to_line, vec3(1.0))) * step(abs(normal), vec3(0.5));
    return max(cover.x, max(cover.y, cover.z)) * (1.0 - smoothstep(0.04, 0.25, max(pixel.x, max(pixel.y, pixel.z))));
}

fn shade(in: Fragment, colour: vec3<f32>) -> vec3<f32> {
    if !LIT {
        return colour;
    }
    let to_eye = unit(globals.eye.xyz - in.world * globals.eye.w);
    let either = unit(cross(unit(dpdx(in.world)), unit(dpdy(in.world))));
    let facet = select(either, -either, dot(either, to_eye) < 0.0);
    let given = select(facet, unit(in.normal), length(in.normal) > 0.1);
    let normal = bumped(select(given, -given, dot(given, facet) < 0.0), in);
    let metal = texel(metal_map, metal_sampler, 2u, in);
    let occlusion = mix(1.0, texel(occlusion_map, occlusion_sampler, 4u, in).r, material.slots[4].v.w);
    let glow = material.emissive.rgb * texel(emissive_map, emissive_sampler, 1u, in).rgb;
    let metallic = saturate(material.metallic * metal.b);
    let roughness = clamp(material.roughness * metal.g, 0.08, 1.0);
    let surface = Surface(colour * (1.0 - metallic), mix(vec3(0.04), colour, metallic), roughness, normal, to_eye);
    let sun = reflected(surface, globals.to_sun.xyz) * globals.sunlight.rgb * sunlit(in.world, facet);
    return tone_mapped(ambient(surface) * occlusion + sun + lamplight(surface, in.world) + glow) * globals.tint.rgb;
}

fn hazed(colour: vec3<f32>, world: vec3<f32>) -> vec3<f32> {
    let depth = max(distance(world, globals.eye.xyz) - globals.overhead.w, 0.0);
    return mix(globals.horizon.rgb, colour, exp(-globals.horizon.w * depth * depth));
}

fn finished(in: Fragment, base: vec4<f32>) -> vec4<f32> {
    let pixel = fwidth(in.world);
    let alpha = select(1.0, base.a, material.is_veiled != 0u) * in.instance_colour.a;
    var colour = vec4(shade(in, base.rgb * in.instance_colour.rgb), alpha);
    if in.finish < FLAT || in.finish == FLOOR {
        colour = vec4(hazed(colour.rgb, in.world), alpha);
    }
    if in.finish >= FLOOR {
        let lines = max(0.55 * grid(in.world, pixel, in.normal), grid(in.world / 10.0, pixel / 10.0, in.normal));
        if in.finish == GRID_ONLY {
            colour.a *= lines;
        } else {
            colour = vec4(mix(colour.rgb, vec3(0.2), 0.22 * lines), colour.a);
        }
    }
    return vec4(to_srgb(colour.rgb), colour.a);
}

// A floor at the very height of the cut stays whole.
fn is_cut(in: Fragment) -> bool {
    return in.world.y > globals.cut + 1e-3 && in.finish != GRID_ONLY && in.finish != FIGURE;
}

// For what has no pixel to drop.
@fragment
fn whole(in: Fragment) -> @location(0) vec4<f32> {
    return finished(in, base_colour(in));
}

@fragment
fn clipped(in: Fragment) -> @location(0) vec4<f32> {
    let base = base_colour(in);
    let colour = finished(in, base);
    if is_cut(in) || base.a < material.cutoff {
        discard;
    }
    return colour;
}

@fragment
fn blended(in: Fragment) -> @location(0) vec4<f32> {
    let base = base_colour(in);
    var colour = finished(in, base);
    if in.finish == FLAT {
        colour.a *= base.a;
    }
    if is_cut(in) || (material.is_veiled == 0u && base.a < material.cutoff) {
        discard;
    }
    return colour;
}

@fragment
fn section(in: Fragment) -> @location(0) vec4<f32> {
    let height = (in.world.y - globals.cut) / SLICE;
    let pixel = fwidth(height);
    // What is nearly level, such as a floor at the height of the cut, would be filled in rather than outlined.
    let cover = saturate((0.5 - abs(height - 0.5)) / max(pixel, 1e-6) + 0.5) * smoothstep(0.02, 0.05, pixel);
    return vec4(to_srgb(in.instance_colour.rgb), cover);
}

@fragment
fn clipped_shadow(in: Fragment) {
    let alpha = base_colour(in).a;
    if is_cut(in) || alpha < material.cutoff {
        discard;
    }
}
