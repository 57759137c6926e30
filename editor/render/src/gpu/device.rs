//! Short ways to make the buffers, textures and bindings that the renderer needs.

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureFormat, TextureUsages};

/// Of a table of numbers, in rows of four.
const TABLE_WIDTH: usize = 2048;

#[derive(Clone)]
pub struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Device {
    pub fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: TextureFormat,
        usage: TextureUsages,
        mip_level_count: u32,
        sample_count: u32,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// A texture to read from, with the bytes of each of its mipmaps.
    pub fn filled(&self, size: [u32; 2], format: TextureFormat, levels: &[&[u8]]) -> wgpu::TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = self.texture(size, format, usage, levels.len() as u32, 1);
        for (bytes, mip_level) in levels.iter().zip(0..) {
            let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let bytes_per_row = Some(bytes.len() as u32 / size.height);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let place = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            self.queue.write_texture(place, bytes, layout, size);
        }
        texture.create_view(&Default::default())
    }

    /// What the shader's `row` reads. Rows past the most that a texture holds are lost.
    pub fn table(&self, mut rows: Vec<[f32; 4]>) -> wgpu::TextureView {
        let width = rows.len().clamp(1, TABLE_WIDTH.min(self.largest_side() as usize));
        let height = rows.len().div_ceil(width).clamp(1, self.largest_side() as usize);
        rows.resize(width * height, [0.0; 4]);
        self.filled([width as u32, height as u32], TextureFormat::Rgba32Float, &[bytemuck::cast_slice(&rows)])
    }

    pub fn bind(&self, layout: &wgpu::BindGroupLayout, resources: Vec<BindingResource>) -> wgpu::BindGroup {
        let entries =
            resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        !bytes.is_empty() && bytes.len() as u64 <= self.device.limits().max_buffer_size
    }
}
