//! Draws figures, with a depth buffer, into a texture that egui then shows.

mod meshes;
mod pipeline;

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::DeviceExt;
use eframe::wgpu::{self, BufferUsages, TextureUsages};
use egui::{Color32, TextureId};
use glam::{Affine3A, Mat4};
use throughline_model::{Mesh, shapes};

pub use self::meshes::Models;
use self::pipeline::{COLOUR, DEPTH, Instance, Pipelines, SAMPLES};
use super::camera::Lens;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Cube,
    Sphere,
    Cylinder,
    Model(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Lit,
    Flat,
    /// Lit, with a grid of metres.
    Floor,
    GridOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub form: Form,
    pub transform: Affine3A,
    pub colour: [f32; 4],
    pub finish: Finish,
}

impl Figure {
    fn is_solid(&self) -> bool {
        self.colour[3] >= 1.0
    }
}

/// Solid figures go first, in batches of one form. The rest go from the back to the front, after the grid.
pub fn in_drawing_order(figures: &[Figure], lens: &Lens) -> Vec<Figure> {
    let backwards = lens.forward() * -100.0;
    let layer = |it: &Figure| match it.finish {
        _ if it.is_solid() => i32::MIN,
        Finish::GridOnly => i32::MIN + 1,
        _ => (backwards.dot(it.transform.translation.into()) as i32).max(i32::MIN + 2),
    };
    let form = |it: &Figure| match it.form {
        Form::Cube => 0,
        Form::Sphere => 1,
        Form::Cylinder => 2,
        Form::Model(mesh) => mesh.saturating_add(3),
    };
    // One number for each, since a large level has too many to sort in any other way within a frame.
    let key = |(index, it)| (i128::from(layer(it)) << 64) | (i128::from(form(it)) << 32) | index as i128;
    let mut keys = Vec::from_iter(figures.iter().enumerate().map(key));
    keys.sort_unstable();
    keys.into_iter().map(|key| figures[key as u32 as usize].clone()).collect()
}

struct Buffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
}

pub struct Gpu {
    state: RenderState,
    pipelines: Pipelines,
    built_in: [Buffers; 3],
}

/// One view's textures, and what they show.
pub struct Target {
    state: RenderState,
    id: TextureId,
    size: [u32; 2],
    /// The samples' colours, their depths, and the finished picture.
    views: [wgpu::TextureView; 3],
    models: Option<Arc<Models>>,
    model_buffers: Vec<Buffers>,
    shown: Option<(Mat4, Color32, Vec<Figure>)>,
}

impl Drop for Target {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}

fn buffer(device: &wgpu::Device, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn upload(device: &wgpu::Device, mesh: &Mesh) -> Buffers {
    let fits = (mesh.vertices.len() * 36).max(mesh.indices.len() * 4) as u64 <= device.limits().max_buffer_size;
    let (vertices, indices) = if fits { (&mesh.vertices[..], &mesh.indices[..]) } else { Default::default() };
    let vertices: Vec<_> = vertices.iter().map(|vertex| [vertex.position, vertex.normal, [1.0; 3]]).collect();
    Buffers {
        vertices: buffer(device, BufferUsages::VERTEX, bytemuck::cast_slice(&vertices)),
        indices: buffer(device, BufferUsages::INDEX, bytemuck::cast_slice(indices)),
        count: indices.len() as u32,
    }
}

impl Gpu {
    pub fn new(state: RenderState) -> Self {
        let built_in = shapes::built_in().map(|mesh| upload(&state.device, &mesh));
        Self { pipelines: Pipelines::new(&state.device), built_in, state }
    }

    fn target(&self, size: [u32; 2], old: Option<Target>) -> Target {
        let device = &self.state.device;
        let view = |(format, sample_count, usage)| {
            let size = wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 };
            let (dimension, usage) = (wgpu::TextureDimension::D2, usage | TextureUsages::RENDER_ATTACHMENT);
            let texture = wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count,
                dimension,
                format,
                usage,
                view_formats: &[],
            };
            device.create_texture(&texture).create_view(&Default::default())
        };
        let views = [
            (COLOUR, SAMPLES, TextureUsages::empty()),
            (DEPTH, SAMPLES, TextureUsages::empty()),
            (COLOUR, 1, TextureUsages::TEXTURE_BINDING),
        ]
        .map(view);
        let id = self.state.renderer.write().register_native_texture(device, &views[2], wgpu::FilterMode::Linear);
        let (models, model_buffers) =
            old.map(|mut old| (old.models.take(), std::mem::take(&mut old.model_buffers))).unwrap_or_default();
        Target { state: self.state.clone(), id, size, views, models, model_buffers, shown: None }
    }

    /// Draws only if the picture would differ from the last.
    pub fn render(
        &self,
        slot: &mut Option<Target>,
        lens: &Lens,
        scale: f32,
        sky: Color32,
        figures: Vec<Figure>,
        models: Option<&Arc<Models>>,
    ) -> TextureId {
        let largest = self.state.device.limits().max_texture_dimension_2d;
        let size = <[f32; 2]>::from(lens.rect.size() * scale).map(|side| (side.round() as u32).clamp(1, largest));
        let target = match slot.take() {
            Some(target) if target.size == size => slot.insert(target),
            old => slot.insert(self.target(size, old)),
        };
        if target.models.as_ref().map(Arc::as_ptr) != models.map(Arc::as_ptr) {
            target.model_buffers =
                models.iter().flat_map(|models| &models.meshes).map(|mesh| upload(&self.state.device, mesh)).collect();
            (target.models, target.shown) = (models.cloned(), None);
        }

        let wanted = (lens.to_clip, sky, figures);
        if target.shown.as_ref() != Some(&wanted) {
            self.draw(target, lens, sky, &wanted.2);
            target.shown = Some(wanted);
        }
        target.id
    }

    fn draw(&self, target: &Target, lens: &Lens, sky: Color32, figures: &[Figure]) {
        let device = &self.state.device;
        let eye = if lens.is_flat() { (-lens.forward()).extend(0.0) } else { lens.eye.extend(1.0) };
        let camera = buffer(
            device,
            BufferUsages::UNIFORM,
            bytemuck::cast_slice(&[&lens.to_clip.to_cols_array()[..], &eye.to_array()].concat()),
        );
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }];
        let camera = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipelines.camera_layout,
            entries,
        });
        let instance = |it: &Figure| Instance {
            transform: it.transform.to_cols_array(),
            colour: it.colour,
            finish: it.finish as u32,
        };
        let instances = buffer(
            device,
            BufferUsages::VERTEX,
            bytemuck::cast_slice(&figures.iter().map(instance).collect::<Vec<_>>()),
        );

        let ([r, g, b, a], [samples, depth, picture]) = (sky.to_normalized_gamma_f32().map(f64::from), &target.views);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples,
                resolve_target: Some(picture),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Discard,
                },
                depth_slice: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &camera, &[]);
        pass.set_vertex_buffer(1, instances.slice(..));
        let mut first = 0;
        for batch in figures.chunk_by(|a, b| (a.form, a.is_solid()) == (b.form, b.is_solid())) {
            let [cube, sphere, cylinder] = &self.built_in;
            let buffers = match batch[0].form {
                Form::Cube => cube,
                Form::Sphere => sphere,
                Form::Cylinder => cylinder,
                Form::Model(mesh) => target.model_buffers.get(mesh as usize).unwrap_or(cube),
            };
            if buffers.count > 0 {
                pass.set_pipeline(if batch[0].is_solid() {
                    &self.pipelines.solid
                } else {
                    &self.pipelines.see_through
                });
                pass.set_vertex_buffer(0, buffers.vertices.slice(..));
                pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..buffers.count, 0, first..first + batch.len() as u32);
            }
            first += batch.len() as u32;
        }
        drop(pass);
        self.state.queue.submit([encoder.finish()]);
    }
}
