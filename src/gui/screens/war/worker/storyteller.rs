//! One creature's story. Its kills and its death are in the war's lives. Its trail and its blows
//! come from playing the war again, on another thread.

use std::collections::HashMap;
use std::time::Duration;

use egui::Pos2;

use super::super::lens::cell_centre;
use super::life_report::{KnownCreature, LifeReport, Meeting, ToldLife};
use super::throttle::Throttle;
use super::timer::TickTimer;
use crate::battle::{CreatureId, Roster};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::Task;
use crate::progress::Progress;
use crate::war::story::LifeStory;
use crate::war::timeline::WarTimeline;
use crate::war::{CreatureRef, War};

const MAX_TRAIL_POINTS: usize = 500;
const MAX_MEETINGS: usize = 300;
/// While the war plays, its story is replayed no more often.
const GAP_BETWEEN_REPLAYS: Duration = Duration::from_secs(1);

pub struct Storyteller {
    id: Option<CreatureId>,
    /// It ends in the tick that it has played to.
    replay: Task<(u64, LifeStory)>,
    replayed: Option<Result<(u64, LifeStory), String>>,
    since_replay: Stopwatch,
    /// It counts the replays that have begun, and those that have ended.
    replay_changes: u64,
    telling: Throttle<u64>,
    /// Whether there will be more to tell of this tick.
    pub is_behind: bool,
}

impl Default for Storyteller {
    fn default() -> Self {
        Self {
            id: None,
            replay: Task::default(),
            replayed: None,
            since_replay: Stopwatch::start(),
            replay_changes: 0,
            telling: Throttle::new(0.02, Duration::from_millis(100)),
            is_behind: false,
        }
    }
}

impl Storyteller {
    /// `None` if there is no news, or no time for it.
    pub fn tell(
        &mut self,
        timeline: &WarTimeline,
        id: CreatureId,
        timer: &TickTimer,
    ) -> Option<LifeReport> {
        if self.id != Some(id) {
            *self = Self::default();
            self.id = Some(id);
        }
        let war = timeline.war();
        let tick = war.census().tick;

        if let Some(replayed) = self.replay.poll() {
            self.replayed = Some(replayed);
            self.since_replay = Stopwatch::start();
            self.replay_changes += 1;
        }
        if self.is_replay_due(war, id, timer) {
            let moment = timeline.moment(timeline.course());
            self.replay = Task::start(move |progress| {
                moment.story_of(id, progress).map(|story| (tick, story))
            });
            self.replay_changes += 1;
        }

        let tracing = self.replay.is_busy().then(|| self.replay.progress.clone());
        let report = || LifeReport {
            id,
            ids_given: war.kept_lives().arrivals.len(),
            life: tell_life(war, id, self.replayed.as_ref(), tracing),
        };
        let changes = self.replay_changes;
        let report = self
            .telling
            .run_if_due(tick, &changes, timer.until_tick(), report);
        self.is_behind = self.replay.is_busy() || self.telling.is_behind(tick, &changes);
        report
    }

    /// A war that has no time to spare is not slowed by one.
    fn is_replay_due(&self, war: &War, id: CreatureId, timer: &TickTimer) -> bool {
        let has_arrived = (id.0 as usize) < war.kept_lives().arrivals.len();
        if self.replay.is_busy() || !has_arrived || !timer.has_leisure() {
            return false;
        }
        match &self.replayed {
            None => true,
            Some(Err(_)) => false,
            Some(Ok((replayed_to, _))) => {
                let has_rested =
                    !timer.is_playing || self.since_replay.elapsed() > GAP_BETWEEN_REPLAYS;
                has_rested && has_lived_since(war, id, *replayed_to)
            }
        }
    }
}

fn has_lived_since(war: &War, id: CreatureId, tick: u64) -> bool {
    let latest_first = war.kept_lives().departures.iter().rev();
    let mut later = latest_first.take_while(|departure| departure.tick > tick);
    let is_on_field = Roster::find(war.world(), id).is_some();
    tick < war.census().tick && (is_on_field || later.any(|departure| departure.who.id == id))
}

fn tell_life(
    war: &War,
    id: CreatureId,
    replayed: Option<&Result<(u64, LifeStory), String>>,
    tracing: Option<Progress>,
) -> Option<ToldLife> {
    let lives = war.kept_lives();
    let arrival = *lives.arrivals.get(id.0 as usize)?;
    let no_story = LifeStory::default();
    let (replayed_to, story) = match replayed {
        Some(Ok((tick, story))) => (*tick, story),
        _ => (0, &no_story),
    };

    let mut meetings = MeetingList::default();
    for bout in &story.bouts {
        let meeting = meetings.with(war, bout.other, *bout.ticks.start());
        meeting.ticks = bout.ticks.clone();
        meeting.blows = Some([bout.blows_given, bout.blows_taken]);
    }
    let mut ending = None;
    for departure in &lives.departures {
        let Some(killer) = departure.killer() else {
            if departure.who.id == id {
                ending = Some(*departure);
            }
            continue;
        };
        if departure.who.id == id {
            ending = Some(*departure);
            meetings.with(war, killer, departure.tick).was_killed = true;
        } else if killer.id == id {
            meetings
                .with(war, departure.who, departure.tick)
                .has_killed_other = true;
        }
    }
    if Roster::find(war.world(), id).is_some() {
        ending = None;
    }

    let mut meetings = meetings.meetings;
    meetings.sort_by_key(|meeting| *meeting.ticks.start());
    let meetings_left_out = meetings.len().saturating_sub(MAX_MEETINGS);
    meetings.drain(..meetings_left_out);
    let killer = ending.and_then(|ending| ending.killer());
    Some(ToldLife {
        arrival,
        ending,
        killer: killer.map(|killer| know(war, killer)),
        kills: lives.kills[id.0 as usize],
        meetings,
        meetings_left_out,
        trail: thinned_trail(story),
        traced_to: has_lived_since(war, id, replayed_to).then_some(replayed_to),
        tracing,
        error: replayed.and_then(|replayed| replayed.as_ref().err().cloned()),
    })
}

fn know(war: &War, who: CreatureRef) -> KnownCreature {
    let cast_id = war.cast_id_of(who);
    KnownCreature { who, cast_id }
}

/// It keeps both ends.
fn thinned_trail(story: &LifeStory) -> Vec<Pos2> {
    let Some((last, earlier)) = story.trail.split_last() else {
        return Vec::new();
    };
    let points = earlier.iter().step_by(earlier.len() / MAX_TRAIL_POINTS + 1);
    points
        .chain([last])
        .map(|&(_, cell)| cell_centre(cell))
        .collect()
}

#[derive(Default)]
struct MeetingList {
    meetings: Vec<Meeting>,
    places: HashMap<CreatureRef, usize>,
}

impl MeetingList {
    /// The meeting with an enemy, which lasts at least to this tick.
    fn with(&mut self, war: &War, other: CreatureRef, tick: u64) -> &mut Meeting {
        let place = *self.places.entry(other).or_insert_with(|| {
            self.meetings.push(Meeting {
                other: know(war, other),
                ticks: tick..=tick,
                blows: None,
                has_killed_other: false,
                was_killed: false,
            });
            self.meetings.len() - 1
        });
        let meeting = &mut self.meetings[place];
        meeting.ticks = *meeting.ticks.start()..=tick.max(*meeting.ticks.end());
        meeting
    }
}
