//! The war's end of the server, which shares the war's thread between ticks and requests.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use bevy::ecs::world::World;

use super::front::{self, RemoteCall};
use super::methods;
use crate::cli::failure::CommandResult;
use crate::cli::output::note;
use crate::progress::Progress;

/// Between two ticks, no further request is begun after this.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
const CTRL_C_CHECK: Duration = Duration::from_millis(50);

pub struct RemoteServer {
    calls: Receiver<RemoteCall>,
    /// When the war will have had as much time as the last requests took.
    next_pause: Instant,
}

impl RemoteServer {
    /// Listens on loopback, and says where. Port 0 is any free one.
    pub fn start(port: u16) -> CommandResult<Self> {
        let (sender, calls) = mpsc::channel();
        let address = front::listen(port, &sender)?;
        note(format_args!(
            "Answering the Bevy Remote Protocol at http://{address} until Ctrl-C"
        ));
        Ok(Self {
            calls,
            next_pause: Instant::now(),
        })
    }

    /// However many ask, the war keeps half of the time.
    pub fn answer_between_ticks(&mut self, world: &mut World) {
        let started = Instant::now();
        if started < self.next_pause {
            return;
        }
        while started.elapsed() < LONGEST_PAUSE
            && let Ok(call) = self.calls.try_recv()
        {
            answer(call, world);
            self.next_pause = Instant::now() + started.elapsed();
        }
    }

    pub fn answer_until_cancelled(self, world: &mut World, progress: &Progress) {
        while !progress.is_cancelled() {
            if let Ok(call) = self.calls.recv_timeout(CTRL_C_CHECK) {
                answer(call, world);
            }
        }
    }
}

fn answer(call: RemoteCall, world: &mut World) {
    // A client that has left needs no answer.
    let _ = call.reply.send(methods::answer_all(call.requests, world));
}
