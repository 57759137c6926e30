
// The sky behind a level. It follows on from `fragment.wgsl`.

struct SkyFragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) way: vec3<f32>,
}

@vertex
fn sky_corner(@builtin(vertex_index) index: u32) -> SkyFragment {
    let corner = vec2(f32(index / 2u), f32(index % 2u)) * 4.0 - 1.0;
    let far = globals.from_clip * vec4(corner, 1e-4, 1.0);
    return SkyFragment(vec4(corner, 0.0, 1.0), far.xyz - globals.eye.xyz * far.w);
}

@fragment
fn sky(in: SkyFragment) -> @location(0) vec4<f32> {
    let height = saturate(unit(in.way).y);
    return vec4(to_srgb(mix(globals.overhead.rgb, globals.horizon.rgb, pow(1.0 - height, 6.0))), 1.0);
}
