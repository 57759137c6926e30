// Shades a level's figures. Colours come in and go out in gamma space, as egui has them.

struct Camera {
    to_clip: mat4x4<f32>,
    // With w = 1, where the eye is. With w = 0, the direction to an eye that is infinitely far.
    eye: vec4<f32>,
}

@group(0) @binding(0) var<uniform> camera: Camera;

// In the order of `Finish`.
const LIT = 0u;
const FLAT = 1u;
const FLOOR = 2u;
const GRID_ONLY = 3u;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) @interpolate(flat) finish: u32,
}

@vertex
fn vertex(
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) tint: vec3<f32>,
    @location(3) x: vec3<f32>,
    @location(4) y: vec3<f32>,
    @location(5) z: vec3<f32>,
    @location(6) origin: vec3<f32>,
    @location(7) colour: vec4<f32>,
    @location(8) finish: u32,
) -> Fragment {
    let world = mat3x3(x, y, z) * position + origin;
    // The cofactors keep a normal upright under any scale.
    let turned = mat3x3(cross(y, z), cross(z, x), cross(x, y)) * normal;
    let linear = vec4(pow(colour.rgb, vec3(2.2)) * tint, colour.a);
    return Fragment(camera.to_clip * vec4(world, 1.0), world, turned / max(length(turned), 1e-30), linear, finish);
}

// How much of a pixel the lines of a grid cover. They fade out before they are too close to tell apart.
fn grid(cell: vec3<f32>, pixel: vec3<f32>, normal: vec3<f32>) -> f32 {
    let to_line = abs(fract(cell - 0.5) - 0.5) / max(pixel, vec3(1e-6));
    let cover = (1.0 - min(to_line, vec3(1.0))) * step(abs(normal), vec3(0.5));
    return max(cover.x, max(cover.y, cover.z)) * (1.0 - smoothstep(0.04, 0.25, max(pixel.x, max(pixel.y, pixel.z))));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let facet = normalize(cross(dpdx(in.world), dpdy(in.world)));
    let pixel = fwidth(in.world);
    let to_eye = normalize(camera.eye.xyz - in.world * camera.eye.w);
    let given = select(facet, normalize(in.normal), length(in.normal) > 0.1);
    let normal = select(given, -given, dot(given, facet) * dot(facet, to_eye) < 0.0);

    let lines = max(0.55 * grid(in.world, pixel, normal), grid(in.world / 10.0, pixel / 10.0, normal));
    let light = 0.3 + 0.12 * normal.y + 0.42 * max(dot(normal, vec3(0.35, 0.78, 0.52)), 0.0) + 0.16 * abs(dot(normal, to_eye));
    var colour = in.colour;
    switch in.finish {
        case LIT: { colour = vec4(colour.rgb * light, colour.a); }
        case FLOOR: { colour = vec4(mix(colour.rgb * light, vec3(0.2), 0.22 * lines), colour.a); }
        case GRID_ONLY: { colour.a *= lines; }
        default: {}
    }
    return vec4(pow(max(colour.rgb, vec3(0.0)), vec3(1.0 / 2.2)), colour.a);
}
