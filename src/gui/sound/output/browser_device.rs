//! A page's sound, in place of `device.rs`. The page is silent until its first click or key.

use std::time::Duration;

use super::connection::{FillSamples, SoundDevice};
use super::synth::SAMPLE_RATE;
use crate::gui::platform::threads::Ticker;
use crate::platform::page;

const PERIOD: Duration = Duration::from_millis(25);

/// It plays until it is dropped.
pub struct PageDevice {
    _feeder: Ticker,
}

pub use PageDevice as SystemDevice;

impl PageDevice {
    pub fn open(mut fill: FillSamples) -> Option<Self> {
        let mut samples = Vec::new();
        let feeder = Ticker::start(PERIOD, move || {
            samples.resize(page::samples_wanted(SAMPLE_RATE), 0.0);
            fill(&mut samples);
            page::queue_samples(&samples, SAMPLE_RATE);
        });
        Some(Self { _feeder: feeder })
    }
}

impl SoundDevice for PageDevice {
    fn is_started(&self) -> bool {
        true
    }

    fn abandon(self) {}
}
