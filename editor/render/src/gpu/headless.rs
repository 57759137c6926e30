//! Draws with no window, and reads the picture back.

use image::RgbImage;
use wgpu::BufferUsages;

use super::Renderer;
use crate::Frame;

impl Renderer {
    /// On whatever graphics adapter there is, which may be one that draws in software.
    pub fn headless() -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
            .map_err(|_| "there is no graphics adapter".to_owned())?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|error| format!("the graphics adapter cannot be used: {error}"))?;
        Ok(Self::new(device, queue))
    }

    /// Draws a frame, and waits for its pixels.
    pub fn photograph(&mut self, frame: Frame, [width, height]: [u32; 2]) -> Result<RgbImage, String> {
        let (device, largest) = (self.device.clone(), self.largest_side());
        if width.max(height) > largest {
            return Err(format!("the graphics adapter draws at most {largest} pixels across"));
        }
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|it| device.device.push_error_scope(it));
        let mut target = self.target([width, height]);
        self.draw(&mut target, frame);

        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row) * u64::from(height),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let (mut encoder, picture) =
            (device.device.create_command_encoder(&Default::default()), target.picture.texture());
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(picture.as_image_copy(), copy, picture.size());
        device.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);

        let failed = |error: &dyn std::fmt::Display| format!("the graphics adapter could not draw it: {error}");
        // Scopes close innermost first, and all of them have to.
        let errors = Vec::from_iter(scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())));
        if let Some(error) = errors.first() {
            return Err(failed(error));
        }
        device.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        Ok(RgbImage::from_fn(width, height, |x, y| {
            let at = y as usize * row as usize + 4 * x as usize;
            image::Rgb([bytes[at], bytes[at + 1], bytes[at + 2]])
        }))
    }
}
