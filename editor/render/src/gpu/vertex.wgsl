// Places, skins and morphs vertices. `fragment.wgsl` follows on from it.

struct Lamp {
    // With w = 1, where it is. With w = 0, the way to it.
    place: vec4<f32>,
    // Its w is 1 over the square of its range, or 0.
    light: vec4<f32>,
    // Its dot product with (the way that light goes, 1) is 0 at a spot's edge, and 1 where that begins to fade.
    cone: vec4<f32>,
}

struct Globals {
    to_clip: mat4x4<f32>,
    from_clip: mat4x4<f32>,
    to_shadow: mat4x4<f32>,
    // With w = 1, where the eye is. With w = 0, the direction to an eye that is infinitely far.
    eye: vec4<f32>,
    to_sun: vec4<f32>,
    sunlight: vec4<f32>,
    tint: vec4<f32>,
    // Its w is how far from the eye the haze begins.
    overhead: vec4<f32>,
    // Its w is how fast the haze thickens with the square of the distance, or 0 where there is no sky.
    horizon: vec4<f32>,
    sky: f32,
    cut: f32,
    // In metres, or 0 where there are no shadows.
    shadow_texel: f32,
    lamp_count: u32,
    lamps: array<Lamp, 32>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
// Tables of numbers are textures, since not every adapter can read a storage buffer for a vertex.
@group(0) @binding(1) var bends: texture_2d<f32>;
// For each target and each vertex, the change in its position and the change in its normal.
@group(2) @binding(0) var morphs: texture_2d<f32>;

override BENT: bool;

const NO_JOINTS = 0xffffffffu;

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) joints: vec4<u32>,
    @location(5) weights: vec4<f32>,
}

struct Instance {
    @location(6) x: vec3<f32>,
    @location(7) y: vec3<f32>,
    @location(8) z: vec3<f32>,
    @location(9) origin: vec3<f32>,
    @location(10) colour: vec4<f32>,
    // Its finish, and then rows of `bends`: its first joint, its first morph, and the end of its morphs.
    @location(11) details: vec4<u32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uvs: vec4<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) @interpolate(flat) instance_colour: vec4<f32>,
    @location(5) @interpolate(flat) finish: u32,
}

fn row(table: texture_2d<f32>, index: u32) -> vec4<f32> {
    let width = textureDimensions(table).x;
    return textureLoad(table, vec2(index % width, index / width), 0);
}

fn to_linear(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((max(srgb, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

// The cofactors keep a normal upright under any scale. Under a mirror they turn it round, which shading undoes.
fn cofactors(m: mat3x3<f32>) -> mat3x3<f32> {
    return mat3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

fn unit(v: vec3<f32>) -> vec3<f32> {
    return v / max(length(v), 1e-18);
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Fragment {
    var position = in.position;
    var normal = in.normal;
    for (var at = instance.details.z; BENT && at < instance.details.w; at++) {
        let morph = row(bends, at);
        let first = 2u * (u32(morph.x) + in.index);
        position += row(morphs, first).xyz * morph.y;
        normal += row(morphs, first + 1u).xyz * morph.y;
    }
    if BENT && instance.details.y != NO_JOINTS && any(in.weights > vec4(0.0)) {
        var rows = mat3x4<f32>();
        for (var lane = 0; lane < 4; lane++) {
            let first = instance.details.y + 3u * in.joints[lane];
            rows += mat3x4(row(bends, first), row(bends, first + 1u), row(bends, first + 2u)) * in.weights[lane];
        }
        position = vec4(position, 1.0) * rows;
        normal = unit(normal * cofactors(mat3x3(rows[0].xyz, rows[1].xyz, rows[2].xyz)));
    }
    let axes = mat3x3(instance.x, instance.y, instance.z);
    let world = axes * position + instance.origin;
    return Fragment(
        globals.to_clip * vec4(world, 1.0),
        world,
        unit(cofactors(axes) * normal),
        in.uvs,
        in.colour,
        vec4(to_linear(instance.colour.rgb), instance.colour.a),
        instance.details.x,
    );
}
