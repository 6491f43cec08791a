//! The sound thread's loop. It holds a device only while there is something to hear.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::device::Device;
use super::mixer::Mixer;
use super::{effects, music};
use crate::gui::platform::threads::{Task, lock};
use crate::gui::sound::order::{Order, Theme};

/// Between looks at an open device, and at music that is being rendered.
const POLL_WAIT: Duration = Duration::from_millis(100);

/// Obeys orders until their sender is dropped.
pub fn play(orders: &Receiver<Order>) {
    let mut player = Player::default();
    loop {
        match orders.recv_timeout(if player.device.is_some() {
            POLL_WAIT
        } else {
            Duration::MAX
        }) {
            Ok(order) => player.obey(order),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        player.poll();
    }
}

#[derive(Default)]
struct Player {
    device: Option<Device>,
    mixer: Arc<Mutex<Mixer>>,
    gain: f32,
    theme: Option<Theme>,
    /// A theme takes long enough to render that effects must not wait for it.
    rendering: Task<Vec<f32>>,
}

impl Player {
    fn obey(&mut self, order: Order) {
        match order {
            Order::Play(effect) if self.device.is_some() => {
                let samples = effects::render(effect);
                lock(&self.mixer).play(samples, effect.is_verdict());
            }
            Order::Play(_) => {}
            Order::Music(theme) => {
                self.theme = theme;
                self.change_music();
            }
            Order::Gain(gain) => {
                // Only unmuting tries for a device, so a machine without one is asked once.
                if std::mem::replace(&mut self.gain, gain) == 0.0 && self.device.is_none() {
                    self.open();
                }
                lock(&self.mixer).set_gain(gain);
            }
        }
    }

    fn open(&mut self) {
        self.mixer = Arc::default();
        let mixer = self.mixer.clone();
        self.device = Device::open(move |samples| lock(&mixer).fill(samples));
        self.change_music();
    }

    fn change_music(&mut self) {
        lock(&self.mixer).stop_music();
        self.rendering = match self.theme.filter(|_| self.device.is_some()) {
            Some(theme) => Task::start(move |_| Ok::<_, Infallible>(music::render(theme))),
            None => Task::default(),
        };
    }

    fn poll(&mut self) {
        if let Some(Ok(samples)) = self.rendering.poll() {
            lock(&self.mixer).start_music(samples);
        }
        let is_muted = lock(&self.mixer).is_muted();
        self.device
            .take_if(|device| is_muted || !device.is_playing());
    }
}
