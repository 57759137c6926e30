//! Draws frames into textures: first what the sun sees, and then the picture.

mod device;
mod headless;
mod pipelines;
mod store;

use wgpu::{BindingResource, BufferUsages, TextureUsages};

use self::device::Device;
use self::pipelines::{COLOUR, DEPTH, Key, Pipelines, SAMPLES};
use self::store::Store;
use crate::Frame;
use crate::picture::{Globals, Mode, SHADOW_SIDE};

pub struct Renderer {
    device: Device,
    pipelines: Pipelines,
    store: Store,
    /// Every target uses it in turn.
    shadow_map: wgpu::TextureView,
    /// What is bound in its place while it is being drawn.
    no_shadows: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
}

/// One view's textures, and what they show.
pub struct Target {
    samples: wgpu::TextureView,
    depths: wgpu::TextureView,
    picture: wgpu::TextureView,
    shown: Option<Frame>,
}

impl Target {
    /// In sRGB, though its format does not say so: that is how egui takes a texture.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.picture
    }

    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }
}

fn cleared(view: &wgpu::TextureView, store: wgpu::StoreOp) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let (pipelines, device) = (Pipelines::new(&device), Device { device, queue });
        let [shadow_map, no_shadows] = [SHADOW_SIDE.min(device.largest_side()), 1].map(|side| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            device.texture([side; 2], DEPTH, usage, 1, 1).create_view(&Default::default())
        });
        let shadow_sampler = device.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self { store: Store::new(&device, &pipelines), device, pipelines, shadow_map, no_shadows, shadow_sampler }
    }

    /// The most pixels that a target can have across or down.
    pub fn largest_side(&self) -> u32 {
        self.device.largest_side()
    }

    pub fn target(&self, size: [u32; 2]) -> Target {
        let view = |format, usage, samples| {
            let texture = self.device.texture(size, format, usage | TextureUsages::RENDER_ATTACHMENT, 1, samples);
            texture.create_view(&Default::default())
        };
        Target {
            samples: view(COLOUR, TextureUsages::empty(), SAMPLES),
            depths: view(DEPTH, TextureUsages::empty(), SAMPLES),
            picture: view(COLOUR, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC, 1),
            shown: None,
        }
    }

    /// It does nothing if the target already shows that frame.
    pub fn draw(&mut self, target: &mut Target, frame: Frame) {
        if target.shown.as_ref() == Some(&frame) {
            return;
        }
        target.shown = None;
        self.store.stock(&self.device, &self.pipelines, &frame.files);
        let instances = Some(bytemuck::cast_slice(&frame.instances)).filter(|bytes| self.device.holds(bytes));
        let instances = instances.map(|bytes| self.device.buffer(BufferUsages::VERTEX, bytes));
        let bends = self.device.table(frame.bends.clone());
        let mut encoder = self.device.device.create_command_encoder(&Default::default());

        if frame.globals.shadow_texel > 0.0 {
            let depth_stencil_attachment = cleared(&self.shadow_map, wgpu::StoreOp::Store);
            let mut pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            let from_the_sun = Globals { to_clip: frame.globals.to_shadow, ..frame.globals };
            pass.set_bind_group(0, &self.globals(&from_the_sun, &bends, &self.no_shadows), &[]);
            self.batches(&mut pass, &frame, instances.as_ref(), Key::shadow);
        }

        let [r, g, b, _] = frame.background.map(f64::from);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.samples,
                resolve_target: Some(&target.picture),
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Discard },
                depth_slice: None,
            })],
            depth_stencil_attachment: cleared(&target.depths, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.globals(&frame.globals, &bends, &self.shadow_map), &[]);
        if frame.globals.horizon.w > 0.0 {
            pass.set_pipeline(self.pipelines.sky(&self.device.device));
            pass.draw(0..3, 0..1);
        }
        self.batches(&mut pass, &frame, instances.as_ref(), |mode| Some(Key::picture(mode)));
        drop(pass);
        self.device.queue.submit([encoder.finish()]);
        target.shown = Some(frame);
    }

    fn globals(&self, globals: &Globals, bends: &wgpu::TextureView, shadows: &wgpu::TextureView) -> wgpu::BindGroup {
        let buffer = self.device.buffer(BufferUsages::UNIFORM, bytemuck::bytes_of(globals));
        let resources = vec![
            buffer.as_entire_binding(),
            BindingResource::TextureView(bends),
            BindingResource::TextureView(shadows),
            BindingResource::Sampler(&self.shadow_sampler),
        ];
        self.device.bind(&self.pipelines.globals, resources)
    }

    /// Draws those of a frame's batches for which `key` gives a pipeline.
    fn batches(
        &mut self,
        pass: &mut wgpu::RenderPass,
        frame: &Frame,
        instances: Option<&wgpu::Buffer>,
        key: fn(Mode) -> Option<Key>,
    ) {
        let Some(instances) = instances else { return };
        pass.set_vertex_buffer(1, instances.slice(..));
        let (mut last_key, mut last_mesh) = (None, None);
        for batch in &frame.batches {
            let Some(key) = key(batch.mode) else { continue };
            let file = &frame.files[batch.file];
            let (stored, (mesh, primitive, _)) = (self.store.get(file), file.primitive(batch.primitive));
            let Some(buffers) = &stored.meshes[mesh] else { continue };
            if last_key.replace(key) != Some(key) {
                pass.set_pipeline(self.pipelines.get(&self.device.device, key));
            }
            if last_mesh.replace((batch.file, mesh)) != Some((batch.file, mesh)) {
                pass.set_vertex_buffer(0, buffers.vertices.slice(..));
                pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.set_bind_group(2, &buffers.morphs, &[]);
            }
            pass.set_bind_group(1, self.store.material_of(stored, primitive.material), &[]);
            pass.draw_indexed(primitive.indices.clone(), 0, batch.instances.clone());
        }
    }
}
