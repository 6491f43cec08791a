//! The system's sound device. Nothing else names `maudio`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::DeviceOps;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::synth::SAMPLE_RATE;
use crate::gui::platform::clock::Stopwatch;

/// Not miniaudio's null backend, which would mix for nobody, nor JACK, which prints where it has no server.
const BACKENDS: [Backend; 8] = {
    use Backend::{Alsa, Audio4, CoreAudio, DSound, Oss, PulseAudio, Sndio, Wasapi};
    [
        Wasapi, DSound, CoreAudio, PulseAudio, Alsa, Sndio, Audio4, Oss,
    ]
};
/// Short enough to keep time with the picture, and long enough to outlast a busy frame.
const PERIOD_MILLISECONDS: u32 = 25;

/// It plays until it is dropped.
pub struct Device {
    device: maudio::device::Device<f32>,
    samples_taken: Arc<AtomicU64>,
    age: Stopwatch,
}

impl Device {
    /// The default device, if there is one. It calls `fill` for mono samples, from a thread of its own.
    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        #[cfg(target_os = "linux")]
        silence_alsa();
        let (samples_taken, age) = (Arc::new(AtomicU64::new(0)), Stopwatch::start());
        let counter = samples_taken.clone();
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(
                &ContextBuilder::new()
                    .preferred_backends(BACKENDS)
                    .build()
                    .ok()?,
            )
            .playback_channels(1)
            .sample_rate(SampleRate::try_from(SAMPLE_RATE).ok()?)
            .period_size_millis(PERIOD_MILLISECONDS)
            .with_callback(move |_, samples| {
                counter.fetch_add(samples.len() as u64, Relaxed);
                fill(samples);
            })
            .ok()?;
        device.device_start().ok()?;
        Some(Self {
            device,
            samples_taken,
            age,
        })
    }

    /// False once it has stopped, or if it takes samples far faster than they could be heard:
    /// ALSA's null device never waits, and would keep a core busy.
    pub fn is_playing(&self) -> bool {
        let seconds_taken = self.samples_taken.load(Relaxed) as f64 / f64::from(SAMPLE_RATE);
        self.device.is_started() && seconds_taken < 2.0 * self.age.elapsed().as_secs_f64() + 3.0
    }
}

/// ALSA prints dozens of lines where there is no card, and `maudio` has no way to stop it.
#[cfg(target_os = "linux")]
#[expect(
    unsafe_code,
    reason = "ALSA's error handler can only be set through its C interface"
)]
fn silence_alsa() {
    use std::ffi::{c_char, c_int};

    type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char) {
    }

    // SAFETY: miniaudio is about to load this same library, so its initialisers would run anyway.
    let Ok(alsa) = (unsafe { libloading::Library::new("libasound.so.2") }) else {
        return;
    };
    // SAFETY: this is the signature in `alsa/error.h`, but that the handler is variadic, which stable Rust can't
    // define. In Linux's C calling conventions the caller clears the arguments away, and `ignore` reads none.
    unsafe {
        if let Ok(set_handler) =
            alsa.get::<unsafe extern "C" fn(Handler) -> c_int>(b"snd_lib_error_set_handler\0")
        {
            set_handler(ignore);
        }
    }
    // Unloading the library would forget the handler.
    std::mem::forget(alsa);
}
