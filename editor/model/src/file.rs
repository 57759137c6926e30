//! Opens a `.gltf` or `.glb` file and the buffers that it names.

use std::sync::Arc;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use throughline_schemas::site::is_inside_folder;
use throughline_schemas::text;

use super::schema::{Asset, Root};

/// Reads a file by its path under the glTF file's folder.
pub type ReadBeside<'a> = dyn FnMut(&str) -> Result<Arc<[u8]>, String> + 'a;

pub struct File {
    pub root: Root,
    pub buffers: Vec<Arc<[u8]>>,
}

/// An entry that another one refers to by its index.
pub fn entry<'a, T>(list: &'a [T], index: usize, noun: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("it refers to {noun} {index}, which it does not have"))
}

/// The path that a URI names, or `None` for a `data:` URI.
pub fn path_of(uri: &str) -> Option<Result<String, String>> {
    DataUrl::process(uri).is_err().then(|| {
        let decoded = percent_decode_str(uri.trim()).decode_utf8_lossy();
        let mut parts = Vec::new();
        for part in decoded.split(['/', '\\']).filter(|part| *part != ".") {
            if part == ".." && parts.last().is_some_and(|last| !["", ".."].contains(last)) {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        let path = parts.join("/");
        if is_inside_folder(&path) {
            Ok(path)
        } else {
            Err(format!("`{uri}` is not a file under the glTF file's folder"))
        }
    })
}

impl File {
    pub fn open(bytes: &[u8], read: &mut ReadBeside) -> Result<Self, String> {
        let (json, embedded) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
        let json = text::decode(json).0;
        // Some exporters pad the JSON with zeros, where the specification has spaces.
        let root = parse(json.trim_end_matches('\0')).map_err(|error| format!("this is not valid glTF: {error}"))?;
        match &root.asset {
            Some(Asset { min_version: Some(least), .. }) if least != "2.0" => {
                return Err(format!("this needs glTF {least}, and only 2.0 can be read"));
            }
            Some(asset) if asset.version.starts_with("2.") => {}
            Some(asset) => return Err(format!("this is glTF {}, and only 2 can be read", asset.version)),
            None => return Err("this is not glTF: it has no `asset`".into()),
        }
        if let Some(packed) = root.extensions_required.iter().find(|name| name.ends_with("_meshopt_compression")) {
            return Err(format!(
                "its data is packed with {packed}: export it without compression (with gltfpack, leave out -c and -cc)"
            ));
        }

        let embedded: Arc<[u8]> = embedded.unwrap_or_default().into();
        let buffers = root.buffers.iter().map(|buffer| match &buffer.uri {
            None => Ok(embedded.clone()),
            Some(uri) => path_of(uri).map_or_else(|| decode_data(uri), |path| read(&path?)),
        });
        Ok(Self { buffers: buffers.collect::<Result<_, String>>()?, root })
    }

    /// Each node's parent.
    pub fn parents(&self) -> Result<Vec<Option<usize>>, String> {
        let mut parents = vec![None; self.root.nodes.len()];
        for (index, node) in self.root.nodes.iter().enumerate() {
            for child in &node.children {
                if entry(&parents, *child, "node")?.is_some() {
                    return Err(format!("node {child} has two parents"));
                }
                parents[*child] = Some(index);
            }
        }
        let mut rooted: Vec<_> = (0..parents.len()).filter(|node| parents[*node].is_none()).collect();
        let mut visited = 0;
        while let Some(node) = rooted.get(visited) {
            rooted.extend(&self.root.nodes[*node].children);
            visited += 1;
        }
        if rooted.len() < parents.len() {
            return Err("a node is its own ancestor".into());
        }
        Ok(parents)
    }

    /// Whether each node is in the scene that the file shows. Where it has no scene, they all are.
    pub fn shown_nodes(&self) -> Vec<bool> {
        let Some(scene) = self.root.scenes.get(self.root.scene.unwrap_or_default()) else {
            return vec![true; self.root.nodes.len()];
        };
        let (mut shown, mut waiting) = (vec![false; self.root.nodes.len()], scene.nodes.clone());
        while let Some(node) = waiting.pop() {
            if shown.get(node) == Some(&false) {
                shown[node] = true;
                waiting.extend(&self.root.nodes[node].children);
            }
        }
        shown
    }

    pub fn has_draco_meshes(&self) -> bool {
        self.root.extensions_required.iter().any(|name| name == "KHR_draco_mesh_compression")
    }
}

/// The specification lets an integer be written as `1.0` or `1e2`, and a key be repeated, which serde does not. Few
/// files do so, and the direct way is faster and knows the line of a fault.
fn parse(json: &str) -> serde_json::Result<Root> {
    serde_json::from_str(json).or_else(|error| {
        let mut value = serde_json::from_str(json)?;
        make_whole(&mut value);
        serde_json::from_value(value).map_err(|_| error)
    })
}

fn make_whole(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| f64::from(*number as u32) == *number) {
                *value = (number as u32).into();
            }
        }
    }
}

pub(crate) fn decode_data(uri: &str) -> Result<Arc<[u8]>, String> {
    let decoded = DataUrl::process(uri).ok().and_then(|url| Some(url.decode_to_vec().ok()?.0));
    decoded.map(Arc::from).ok_or_else(|| "a `data:` URI is not valid base64".into())
}

/// A binary file's JSON and its buffer. After a header of 12 bytes, each chunk is its length, its type and its data.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let chunk = |start: usize, kind: &[u8]| {
        let (length, rest) = bytes.get(start..)?.split_first_chunk()?;
        Some(rest.strip_prefix(kind)?.get(..u32::from_le_bytes(*length) as usize))
    };
    let cut_short = || "this .glb file is cut short, or is not version 2".to_owned();
    let json = chunk(12, b"JSON").flatten().ok_or_else(cut_short)?;
    Ok((json, chunk(20 + json.len(), b"BIN\0").map(|data| data.ok_or_else(cut_short)).transpose()?))
}
