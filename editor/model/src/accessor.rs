//! Reads an accessor's numbers: of any component type, strided, normalised or sparse.

use glam::Mat4;

use super::file::{File, entry};

/// Far above real use. A count is only a number in the JSON, so it must not be trusted with memory.
const MAX_ELEMENTS: usize = 1 << 24;

const FLOAT: u32 = 5126;

type Decode = fn(&[u8]) -> f32;

/// How elements lie in a buffer view.
struct Layout {
    view: usize,
    offset: usize,
    component_type: u32,
    normalized: bool,
    width: usize,
    /// More than one for a matrix, of which one column is read at a time.
    columns: usize,
    count: usize,
}

impl File {
    /// Each element of an accessor that has one of those widths, with any lanes beyond its own at 1.
    pub fn elements(&self, index: usize, widths: &[usize]) -> Result<Vec<[f32; 4]>, String> {
        let accessor = entry(&self.root.accessors, index, "accessor")?;
        let read = || {
            let width =
                ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|shape| *shape == accessor.shape).map(|it| it + 1);
            let width =
                width.filter(|width| widths.contains(width)).ok_or(format!("cannot be a {} here", accessor.shape))?;
            if accessor.count.max(accessor.sparse.as_ref().map_or(0, |sparse| sparse.count)) > MAX_ELEMENTS {
                return Err(format!("has more than the limit of {MAX_ELEMENTS} elements"));
            }
            let (component_type, normalized) = (accessor.component_type, accessor.normalized);
            let layout =
                |view, offset, count| Layout { view, offset, component_type, normalized, width, columns: 1, count };
            let mut elements = match accessor.buffer_view {
                Some(view) => self.read(&layout(view, accessor.byte_offset, accessor.count))?,
                None => vec![std::array::from_fn(|lane| if lane < width { 0.0 } else { 1.0 }); accessor.count],
            };
            if let Some(sparse) = &accessor.sparse {
                let positions = layout(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count);
                let positions =
                    Layout { component_type: sparse.indices.component_type, normalized: false, width: 1, ..positions };
                let values = self.read(&layout(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count))?;
                for ([position, ..], value) in self.read(&positions)?.into_iter().zip(values) {
                    *elements.get_mut(position as usize).ok_or("has a sparse index past its end")? = value;
                }
            }
            Ok(elements)
        };
        read().map_err(|fault: String| format!("accessor {index}: {fault}"))
    }

    pub(crate) fn matrices(&self, index: usize) -> Result<Vec<Mat4>, String> {
        let accessor = entry(&self.root.accessors, index, "accessor")?;
        let (Some(view), "MAT4", FLOAT) = (accessor.buffer_view, &*accessor.shape, accessor.component_type) else {
            return Err(format!("accessor {index}: does not hold matrices"));
        };
        let column = |column: usize| {
            let (offset, count) = (accessor.byte_offset.saturating_add(16 * column), accessor.count);
            let layout = Layout { view, offset, component_type: FLOAT, normalized: false, width: 4, columns: 4, count };
            self.read(&layout).map_err(|fault| format!("accessor {index}: {fault}"))
        };
        let columns = [column(0)?, column(1)?, column(2)?, column(3)?];
        Ok((0..accessor.count).map(|at| Mat4::from_cols_array_2d(&columns.each_ref().map(|it| it[at]))).collect())
    }

    /// How many elements some accessors say that they have, to be checked against a limit before they are read.
    pub(crate) fn count(&self, accessors: impl IntoIterator<Item = usize>) -> usize {
        let counts = accessors.into_iter().filter_map(|index| Some(self.root.accessors.get(index)?.count));
        counts.fold(0, usize::saturating_add)
    }

    fn read(&self, layout: &Layout) -> Result<Vec<[f32; 4]>, String> {
        let (size, unit, component): (usize, f32, Decode) = match layout.component_type {
            5120 => (1, 127.0, |b| f32::from(b[0] as i8)),
            5121 => (1, 255.0, |b| f32::from(b[0])),
            5122 => (2, 32767.0, |b| f32::from(i16::from_le_bytes([b[0], b[1]]))),
            5123 => (2, 65535.0, |b| f32::from(u16::from_le_bytes([b[0], b[1]]))),
            // Exact, since a valid index is below `MAX_ELEMENTS`.
            5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
            FLOAT => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            other => return Err(format!("{other} is not a component type")),
        };
        let view = entry(&self.root.buffer_views, layout.view, "buffer view")?;
        let buffer = entry(&self.buffers, view.buffer, "buffer")?;
        let too_short = || "its data runs past the end of its buffer".to_owned();
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)?.get(layout.offset..));
        let stride = view.byte_stride.unwrap_or_default().max(size * layout.width * layout.columns);

        let elements = bytes.ok_or_else(too_short)?.chunks(stride).take(layout.count).map_while(|element| {
            let mut lanes = [1.0; 4];
            for (lane, bytes) in lanes.iter_mut().zip(element.get(..size * layout.width)?.chunks(size)) {
                *lane = if layout.normalized { (component(bytes) / unit).max(-1.0) } else { component(bytes) };
            }
            Some(lanes)
        });
        Some(elements.collect::<Vec<_>>()).filter(|elements| elements.len() == layout.count).ok_or_else(too_short)
    }
}
