//! Builds glTF files, as an artist's tool would save them.

use serde_json::{Value, json};

use super::Desk;

pub const FLOAT: u32 = 5126;

pub struct Gltf {
    pub json: Value,
    data: Vec<u8>,
}

pub fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        Self { json: json!({"asset": {"version": "2.0"}, "nodes": nodes}), data: Vec::new() }
    }

    /// Adds to one of the file's lists, and returns the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor's JSON, for elements of `width` floats.
    pub fn floats(&mut self, width: usize, floats: &[f32]) -> Value {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        let view = self.view(&bytes(floats));
        json!({"bufferView": view, "componentType": FLOAT, "type": shape, "count": floats.len() / width})
    }

    /// Adds an animation of one channel, with keys at 0 and 2 seconds.
    pub fn animate(&mut self, name: &str, node: usize, path: &str, interpolation: &str, output: Value) {
        let times = self.floats(1, &[0.0, 2.0]);
        let (input, output) = (self.push("accessors", times), self.push("accessors", output));
        let samplers = json!([{"input": input, "output": output, "interpolation": interpolation}]);
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        self.push("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
    }

    /// With an animation that lifts a node.
    pub fn lifting(mut self, name: &str, node: usize, height: f32) -> Self {
        let output = self.floats(3, &[0.0, 0.0, 0.0, 0.0, height, 0.0]);
        self.animate(name, node, "translation", "LINEAR", output);
        self
    }

    fn text(&self, mut buffer: Value) -> String {
        let mut json = self.json.clone();
        buffer["byteLength"] = self.data.len().into();
        json["buffers"] = json!([buffer]);
        json.to_string()
    }

    /// Saves `scene.gltf` in a folder, with its buffer beside it.
    pub(super) fn save(&self, desk: &Desk, folder: &str) {
        desk.write(&format!("{folder}/scene.gltf"), self.text(json!({"uri": "the%20data.bin"})));
        desk.write(&format!("{folder}/the data.bin"), &self.data);
    }

    pub fn with_data_uri(&self) -> String {
        let escaped: String = self.data.iter().map(|byte| format!("%{byte:02X}")).collect();
        self.text(json!({"uri": format!("data:application/octet-stream,{escaped}")}))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.text(json!({})).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = |length: usize| (length as u32).to_le_bytes();
        let header = [&b"glTF\x02\0\0\0"[..], &length(28 + json.len() + self.data.len())].concat();
        [&header[..], &length(json.len()), b"JSON", &json, &length(self.data.len()), b"BIN\0", &self.data].concat()
    }
}

impl Desk {
    /// Saves a file in `art`, imports it into `game`, and returns the report.
    #[track_caller]
    pub fn import(&self, file: &Gltf) -> Value {
        file.save(self, "art");
        self.run(0, "import gltf art/scene.gltf --into game --json").json()
    }

    /// Checks the value of a timeline's first track.
    #[track_caller]
    pub fn assert_value(&self, timeline: &str, time: f64, expected: &[f64]) {
        let report = self.run(0, &format!("eval game {timeline} --at {time} --json")).json();
        let value: Vec<f64> = serde_json::from_value(report["tracks"][0]["values"][0].clone()).unwrap();
        let is_near = value.len() == expected.len() && value.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_near, "{timeline} at {time} is {value:?}, not {expected:?}");
    }
}
