//! An open sound device, and how to tell that it can't be heard any more.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::mixer::Mixer;
use super::synth::SAMPLE_RATE;
use crate::gui::platform::threads::lock;

/// Many periods, and longer than wireless headphones take to wake.
const STALL_TIME: Duration = Duration::from_secs(3);
/// A real device may fill its buffers, and then takes samples at about the speed of hearing.
const BUFFERED_SECONDS: f64 = 3.0;
const FASTEST_SPEED: f64 = 2.0;

/// What a device calls for mono samples, from a thread of its own.
pub type FillSamples = Box<dyn FnMut(&mut [f32]) + Send>;

/// The system's device, or a test's. It plays until it is dropped.
pub trait SoundDevice {
    fn is_started(&self) -> bool;

    /// Lets go of one that may never answer again, without waiting for it.
    fn abandon(self);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceHealth {
    Playing,
    /// It was unplugged, and says so.
    Stopped,
    /// It seems started, but asks for no samples. An unplugged ALSA card does this, and so does a
    /// stream whose PulseAudio server has gone.
    Stalled,
    /// It takes samples far faster than they could be heard. ALSA's null device never waits, and
    /// would keep a core busy.
    Racing,
}

/// Times are those of the sound thread's clock.
pub struct DeviceConnection<D> {
    pub device: D,
    /// Each device has its own, so that one which was abandoned takes no samples from the next.
    pub mixer: Arc<Mutex<Mixer>>,
    opened_at: Duration,
    samples_taken: Arc<AtomicU64>,
    samples_at_last_check: u64,
    last_took_samples_at: Duration,
}

impl<D: SoundDevice> DeviceConnection<D> {
    pub fn open(open_device: impl FnOnce(FillSamples) -> Option<D>, now: Duration) -> Option<Self> {
        let mixer = Arc::<Mutex<Mixer>>::default();
        let samples_taken = Arc::new(AtomicU64::new(0));

        let device_mixer = mixer.clone();
        let counter = samples_taken.clone();
        let device = open_device(Box::new(move |samples| {
            counter.fetch_add(samples.len() as u64, Relaxed);
            lock(&device_mixer).fill(samples);
        }))?;

        Some(Self {
            device,
            mixer,
            opened_at: now,
            samples_taken,
            samples_at_last_check: 0,
            last_took_samples_at: now,
        })
    }

    pub fn age(&self, now: Duration) -> Duration {
        now - self.opened_at
    }

    pub fn check_health(&mut self, now: Duration) -> DeviceHealth {
        let samples_taken = self.samples_taken.load(Relaxed);
        if samples_taken != self.samples_at_last_check {
            self.samples_at_last_check = samples_taken;
            self.last_took_samples_at = now;
        }
        let seconds_taken = samples_taken as f64 / f64::from(SAMPLE_RATE);
        let seconds_possible = FASTEST_SPEED * self.age(now).as_secs_f64() + BUFFERED_SECONDS;

        if !self.device.is_started() {
            DeviceHealth::Stopped
        } else if now - self.last_took_samples_at >= STALL_TIME {
            DeviceHealth::Stalled
        } else if seconds_taken >= seconds_possible {
            DeviceHealth::Racing
        } else {
            DeviceHealth::Playing
        }
    }
}
