//! The system's sound device. Nothing else names `maudio`.

use std::convert::Infallible;

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use maudio::device::{Device, DeviceOps};

use super::connection::{FillSamples, SoundDevice};
use super::synth::SAMPLE_RATE;
use crate::gui::platform::threads::Task;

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
pub struct SystemDevice(Device<f32>);

impl SystemDevice {
    /// The default device, if there is one.
    ///
    /// Naming no device lets PulseAudio, WASAPI and Core Audio move the stream when the default changes.
    pub fn open(fill: FillSamples) -> Option<Self> {
        #[cfg(target_os = "linux")]
        {
            static SILENCED: std::sync::Once = std::sync::Once::new();
            SILENCED.call_once(silence_alsa);
        }
        // Whatever the cause, there is nothing to play on for now, and the player tries again.
        Self::try_open(fill).ok()
    }

    fn try_open(mut fill: FillSamples) -> maudio::MaResult<Self> {
        let context = ContextBuilder::new().preferred_backends(BACKENDS).build()?;
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(1)
            .sample_rate(SampleRate::try_from(SAMPLE_RATE)?)
            .period_size_millis(PERIOD_MILLISECONDS)
            .with_callback(move |_, samples| fill(samples))?;
        device.device_start()?;
        Ok(Self(device))
    }
}

impl SoundDevice for SystemDevice {
    fn is_started(&self) -> bool {
        self.0.is_started()
    }

    /// Dropping it waits for miniaudio's thread, which only stopping wakes, and either can wait for
    /// ever on a device that is gone. So both are left to a thread that nothing waits for.
    fn abandon(mut self) {
        Task::start(move |_| {
            // A device that is gone may fail to stop. It is dropped all the same.
            _ = self.0.device_stop();
            Ok::<_, Infallible>(())
        });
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
