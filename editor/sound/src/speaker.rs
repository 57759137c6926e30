//! The computer's sound output, if it has one.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::mixer::{Followed, Mixer};
use crate::{Clip, RATE};

/// Plays clips on the default device, which it opens for the first. With no device it is silent.
#[derive(Default)]
pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    /// Nothing is sent: the device's thread closes it when this is dropped.
    device: OnceLock<mpsc::Sender<()>>,
}

impl Speaker {
    /// Starts a clip part of the way in, over whatever is playing. A gain of 1 is as recorded.
    pub fn play(&self, clip: &Clip, gain: f32, from_seconds: f32) {
        lock(&self.mixer).play(clip, gain, from_seconds);
        self.open_once();
    }

    /// Makes just these play, of all that were given to it so. Call it on every frame.
    pub fn follow(&self, sounds: &[Followed]) {
        lock(&self.mixer).follow(sounds);
        if !sounds.is_empty() {
            self.open_once();
        }
    }

    fn open_once(&self) {
        self.device.get_or_init(|| {
            let (keep_open, closed) = mpsc::channel();
            let mixer = Arc::clone(&self.mixer);
            // Opening can wait on a sound server for seconds.
            thread::spawn(move || {
                if let Ok(_device) = open(mixer) {
                    _ = closed.recv();
                }
            });
            keep_open
        });
    }

    pub fn stop(&self, clip: &Clip) {
        lock(&self.mixer).stop(clip);
    }

    pub fn stop_all(&self) {
        lock(&self.mixer).stop_all();
    }
}

fn open(mixer: Arc<Mutex<Mixer>>) -> MaResult<Device<f32>> {
    let mut device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::try_from(RATE)?)
        .with_callback(move |_, out| lock(&mixer).fill(out))?;
    device.device_start()?;
    Ok(device)
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
