//! The sound thread's loop. Unless it is muted, it holds a device or keeps looking for one.

use std::convert::Infallible;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::connection::{DeviceConnection, DeviceHealth, FillSamples, SoundDevice};
use super::{effects, music};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, lock, receive_within};
use crate::gui::sound::order::{SoundOrder, Theme};

/// Between looks at an open device, and at music that is being rendered.
const POLL_WAIT: Duration = Duration::from_millis(100);
/// The wait for a device doubles with each try, between these two.
const SHORTEST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
/// Finding out that a device races costs a moment of a core.
const RETRY_AFTER_RACING: Duration = Duration::from_secs(60);

/// Obeys orders until their sender is dropped.
pub fn play<D: SoundDevice>(
    orders: &Receiver<SoundOrder>,
    open_device: impl FnMut(FillSamples) -> Option<D>,
) {
    let clock = Stopwatch::start();
    let mut player = SoundPlayer::new(open_device);
    loop {
        match receive_within(orders, player.time_to_next_poll(clock.elapsed())) {
            Ok(order) => player.obey(order),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        player.poll(clock.elapsed());
    }
}

struct SoundPlayer<D, Open> {
    open_device: Open,
    connection: Option<DeviceConnection<D>>,
    next_try_at: Duration,
    retry_wait: Duration,
    gain: f32,
    theme: Option<Theme>,
    /// A theme takes long enough to render that effects must not wait for it.
    rendering: Task<Vec<f32>>,
}

impl<D: SoundDevice, Open: FnMut(FillSamples) -> Option<D>> SoundPlayer<D, Open> {
    fn new(open_device: Open) -> Self {
        Self {
            open_device,
            connection: None,
            next_try_at: Duration::ZERO,
            retry_wait: SHORTEST_RETRY,
            gain: 0.0,
            theme: None,
            rendering: Task::default(),
        }
    }

    fn time_to_next_poll(&self, now: Duration) -> Duration {
        if self.connection.is_some() {
            POLL_WAIT
        } else if self.gain > 0.0 {
            self.next_try_at.saturating_sub(now)
        } else {
            Duration::MAX
        }
    }

    fn obey(&mut self, order: SoundOrder) {
        match order {
            SoundOrder::Play(effect) => {
                if let Some(connection) = &self.connection {
                    let samples = effects::render(effect);
                    lock(&connection.mixer).play(samples, effect.is_verdict());
                }
            }
            SoundOrder::Music(theme) => {
                self.theme = theme;
                self.change_music();
            }
            SoundOrder::Gain(gain) => self.set_gain(gain),
        }
    }

    fn set_gain(&mut self, gain: f32) {
        let was_muted = self.gain == 0.0;
        if was_muted {
            self.next_try_at = Duration::ZERO;
        }
        self.gain = gain;
        if let Some(connection) = &self.connection {
            lock(&connection.mixer).set_gain(gain);
        }
    }

    fn change_music(&mut self) {
        self.rendering = Task::default();
        let Some(connection) = &self.connection else {
            return;
        };
        lock(&connection.mixer).stop_music();
        if let Some(theme) = self.theme {
            self.rendering = Task::start(move |_| Ok::<_, Infallible>(music::render(theme)));
        }
    }

    fn poll(&mut self, now: Duration) {
        self.drop_unheard_device(now);
        if self.connection.is_none() && self.gain > 0.0 && now >= self.next_try_at {
            self.connect(now);
        }
        // Rendering fails only by a panic, which is printed, and the game goes on without music.
        if let Some(connection) = &self.connection
            && let Some(Ok(samples)) = self.rendering.poll()
        {
            lock(&connection.mixer).start_music(samples);
        }
    }

    fn drop_unheard_device(&mut self, now: Duration) {
        let Some(mut connection) = self.connection.take() else {
            return;
        };
        // One that dies as soon as it opens is not tried at full speed for ever.
        if connection.age(now) > LONGEST_RETRY {
            self.retry_wait = SHORTEST_RETRY;
        }
        match connection.check_health(now) {
            DeviceHealth::Playing => {
                let is_muted = lock(&connection.mixer).is_muted();
                if !is_muted {
                    self.connection = Some(connection);
                }
            }
            DeviceHealth::Stopped | DeviceHealth::Stalled => {
                connection.device.abandon();
                self.retry_later(now);
            }
            DeviceHealth::Racing => self.next_try_at = now + RETRY_AFTER_RACING,
        }
    }

    fn connect(&mut self, now: Duration) {
        self.connection = DeviceConnection::open(&mut self.open_device, now);
        match &self.connection {
            Some(connection) => {
                lock(&connection.mixer).set_gain(self.gain);
                self.change_music();
            }
            None => self.retry_later(now),
        }
    }

    fn retry_later(&mut self, now: Duration) {
        self.next_try_at = now + self.retry_wait;
        self.retry_wait = (self.retry_wait * 2).min(LONGEST_RETRY);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;
    use crate::gui::sound::order::SoundEffect;
    use crate::gui::sound::output::synth::{peak, sample_count};

    /// The system's devices, as the test plugs and unplugs them.
    #[derive(Default)]
    struct Sockets {
        has_device: bool,
        tries: usize,
        /// One for each device that was opened.
        streams: Vec<FakeStream>,
    }

    struct FakeStream {
        fill: FillSamples,
        is_started: bool,
        is_open: bool,
        /// The seconds of samples that it takes in a second.
        speed: f32,
        loudest: f32,
    }

    struct FakeDevice {
        sockets: Rc<RefCell<Sockets>>,
        stream: usize,
    }

    impl SoundDevice for FakeDevice {
        fn is_started(&self) -> bool {
            self.sockets.borrow().streams[self.stream].is_started
        }

        fn abandon(self) {}
    }

    impl Drop for FakeDevice {
        fn drop(&mut self) {
            self.sockets.borrow_mut().streams[self.stream].is_open = false;
        }
    }

    type OpenFake = Box<dyn FnMut(FillSamples) -> Option<FakeDevice>>;

    /// A player on fake devices and a fake clock.
    struct SoundRig {
        player: SoundPlayer<FakeDevice, OpenFake>,
        sockets: Rc<RefCell<Sockets>>,
        now: Duration,
    }

    fn open_fake(sockets: &Rc<RefCell<Sockets>>, fill: FillSamples) -> Option<FakeDevice> {
        let mut state = sockets.borrow_mut();
        state.tries += 1;
        if !state.has_device {
            return None;
        }
        state.streams.push(FakeStream {
            fill,
            is_started: true,
            is_open: true,
            speed: 1.0,
            loudest: 0.0,
        });
        Some(FakeDevice {
            sockets: sockets.clone(),
            stream: state.streams.len() - 1,
        })
    }

    impl SoundRig {
        fn unmuted(has_device: bool) -> Self {
            let sockets = Rc::new(RefCell::new(Sockets {
                has_device,
                ..Sockets::default()
            }));
            let shared = sockets.clone();
            let open: OpenFake = Box::new(move |fill| open_fake(&shared, fill));
            let mut rig = Self {
                player: SoundPlayer::new(open),
                sockets,
                now: Duration::ZERO,
            };
            rig.player.obey(SoundOrder::Gain(1.0));
            rig.pass(1);
            rig
        }

        fn pass(&mut self, seconds: u64) {
            let end = self.now + Duration::from_secs(seconds);
            while self.now < end {
                self.player.poll(self.now);
                self.now += POLL_WAIT;
                for stream in &mut self.sockets.borrow_mut().streams {
                    if stream.is_open && stream.is_started {
                        let count = sample_count(POLL_WAIT.as_secs_f32() * stream.speed);
                        let mut samples = vec![0.0; count];
                        (stream.fill)(&mut samples);
                        stream.loudest = stream.loudest.max(peak(&samples));
                    }
                }
            }
        }

        fn open_streams(&self) -> Vec<bool> {
            let sockets = self.sockets.borrow();
            sockets
                .streams
                .iter()
                .map(|stream| stream.is_open)
                .collect()
        }

        fn is_hit_heard_on(&mut self, stream: usize) -> bool {
            self.player.obey(SoundOrder::Play(SoundEffect::Hit));
            self.pass(1);
            self.sockets.borrow().streams[stream].loudest > 0.1
        }
    }

    #[test]
    fn sound_and_music_move_on_from_a_device_that_stops() {
        let mut rig = SoundRig::unmuted(true);
        rig.sockets.borrow_mut().streams[0].is_started = false;
        rig.pass(1);
        assert_eq!(rig.open_streams(), [false, true]);
        assert!(rig.is_hit_heard_on(1));

        // As if the theme had been rendered, and were playing.
        rig.player.theme = Some(Theme::Boss);
        rig.sockets.borrow_mut().streams[1].is_started = false;
        rig.pass(1);
        let started = Stopwatch::start();
        while rig.sockets.borrow().streams[2].loudest < 0.01 {
            assert!(started.elapsed().as_secs() < 120, "no music came");
            crate::gui::platform::threads::sleep(POLL_WAIT);
            rig.pass(1);
        }
    }

    #[test]
    fn sound_moves_on_from_a_device_that_only_stops_asking() {
        let mut rig = SoundRig::unmuted(true);
        rig.sockets.borrow_mut().streams[0].speed = 0.0;
        rig.pass(4);
        assert_eq!(rig.open_streams(), [false, true]);
        assert!(rig.is_hit_heard_on(1));
    }

    #[test]
    fn a_device_that_is_plugged_in_later_is_found_without_busy_trying() {
        let mut rig = SoundRig::unmuted(false);
        rig.pass(60);
        assert!(rig.sockets.borrow().tries <= 20);
        assert!(rig.player.time_to_next_poll(rig.now) <= LONGEST_RETRY);

        rig.sockets.borrow_mut().has_device = true;
        rig.pass(5);
        assert!(rig.is_hit_heard_on(0));
    }

    #[test]
    fn a_sound_device_is_kept_until_muting_and_none_is_sought_while_muted() {
        let mut rig = SoundRig::unmuted(true);
        rig.pass(10);
        assert_eq!(rig.open_streams(), [true]);

        rig.player.obey(SoundOrder::Gain(0.0));
        rig.pass(10);
        assert_eq!(rig.open_streams(), [false]);
        assert_eq!(rig.player.time_to_next_poll(rig.now), Duration::MAX);

        rig.player.obey(SoundOrder::Gain(1.0));
        rig.pass(1);
        assert!(rig.is_hit_heard_on(1));
    }

    #[test]
    fn a_device_that_never_waits_is_left_alone() {
        let mut rig = SoundRig::unmuted(true);
        rig.sockets.borrow_mut().streams[0].speed = 50.0;
        rig.pass(30);
        assert_eq!(rig.open_streams(), [false]);
    }
}
