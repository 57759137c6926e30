//! The shader, what it is bound to, and a pipeline for each way of drawing, made when that is first wanted.

use rustc_hash::FxHashMap;
use throughline_model::Vertex;
use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use crate::picture::{Cull, Instance, Mode};

pub const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

const SHADER: &str = concat!(include_str!("vertex.wgsl"), include_str!("fragment.wgsl"), include_str!("sky.wgsl"));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    is_shadow: bool,
    mode: Mode,
}

impl Key {
    pub fn picture(mode: Mode) -> Self {
        Self { is_shadow: false, mode: Mode { casts_shadow: false, ..mode } }
    }

    /// Both sides cast shadows, since a roof is often one sheet.
    pub fn shadow(Mode { casts_shadow, is_clipped, is_bent, has_colour_map, .. }: Mode) -> Option<Self> {
        let mode = Mode { is_clipped, is_bent, has_colour_map: has_colour_map && is_clipped, ..Mode::default() };
        casts_shadow.then_some(Self { is_shadow: true, mode })
    }

    /// The entry point of its fragment shader.
    fn fragment(self) -> Option<&'static str> {
        match (self.is_shadow, self.mode.is_clipped) {
            (true, false) => None,
            (true, true) => Some("clipped_shadow"),
            (false, _) if self.mode.is_section => Some("section"),
            (false, false) => Some("whole"),
            (false, true) => Some(if self.mode.is_blended { "blended" } else { "clipped" }),
        }
    }
}

pub struct Pipelines {
    pub globals: BindGroupLayout,
    pub material: BindGroupLayout,
    pub morphs: BindGroupLayout,
    layout: wgpu::PipelineLayout,
    module: wgpu::ShaderModule,
    made: FxHashMap<Key, wgpu::RenderPipeline>,
    sky: Option<wgpu::RenderPipeline>,
}

fn bindings(device: &wgpu::Device, visibility: ShaderStages, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &Vec::from_iter(types.iter().copied().zip(0..).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let [table, image] = [false, true].map(|filterable| texture(TextureSampleType::Float { filterable }));
        let shadows = [texture(TextureSampleType::Depth), BindingType::Sampler(SamplerBindingType::Comparison)];
        let slots = [image, BindingType::Sampler(SamplerBindingType::Filtering)].repeat(5);

        let globals = bindings(device, ShaderStages::VERTEX_FRAGMENT, &[[uniform, table], shadows].concat());
        let material = bindings(device, ShaderStages::FRAGMENT, &[vec![uniform], slots].concat());
        let morphs = bindings(device, ShaderStages::VERTEX, &[table]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&globals), Some(&material), Some(&morphs)],
            ..Default::default()
        });
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("level"), source });
        Self { globals, material, morphs, layout, module, made: FxHashMap::default(), sky: None }
    }

    pub fn get(&mut self, device: &wgpu::Device, key: Key) -> &wgpu::RenderPipeline {
        self.made.entry(key).or_insert_with(|| make(device, &self.layout, &self.module, key))
    }

    /// It is bound to the globals alone, and draws one triangle that covers the picture.
    pub fn sky(&mut self, device: &wgpu::Device) -> &wgpu::RenderPipeline {
        self.sky.get_or_insert_with(|| make_sky(device, &self.globals, &self.module))
    }
}

fn depth_test(writes: bool) -> Option<wgpu::DepthStencilState> {
    Some(wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(writes),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    })
}

fn make_sky(device: &wgpu::Device, globals: &BindGroupLayout, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(globals)], ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("sky"),
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("sky_corner"),
            buffers: &[],
            compilation_options: Default::default(),
        },
        primitive: Default::default(),
        depth_stencil: depth_test(false),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("sky"),
            targets: &[Some(COLOUR.into())],
            compilation_options: Default::default(),
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn make(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    key: Key,
) -> wgpu::RenderPipeline {
    let (is_shadow, fragment) = (key.is_shadow, key.fragment());
    let Mode { is_blended, cull, is_lit, is_bent, has_colour_map, has_other_maps, .. } = key.mode;
    let constants =
        [("LIT", is_lit), ("BENT", is_bent), ("COLOUR_MAP", has_colour_map), ("OTHER_MAPS", has_other_maps)];
    let constants = &constants.map(|(name, is_on)| (name, f64::from(is_on)));
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let buffers = &[
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm16x4, 4 => Uint16x4, 5 => Unorm16x4
            ],
        }),
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                6 => Float32x3, 7 => Float32x3, 8 => Float32x3, 9 => Float32x3, 10 => Float32x4, 11 => Uint32x4
            ],
        }),
    ];
    // The picture itself stays opaque, whatever is drawn on it.
    let targets = [Some(wgpu::ColorTargetState {
        format: COLOUR,
        blend: is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::COLOR,
    })];
    let cull_mode = match cull {
        Cull::Nothing => None,
        Cull::Clockwise => Some(wgpu::Face::Back),
        Cull::Anticlockwise => Some(wgpu::Face::Front),
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: fragment,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            buffers,
            compilation_options: options.clone(),
        },
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: depth_test(!is_blended),
        multisample: wgpu::MultisampleState { count: if is_shadow { 1 } else { SAMPLES }, ..Default::default() },
        fragment: fragment.map(|name| wgpu::FragmentState {
            module,
            entry_point: Some(name),
            targets: if is_shadow { &[] } else { &targets },
            compilation_options: options.clone(),
        }),
        multiview_mask: None,
        cache: None,
    })
}
