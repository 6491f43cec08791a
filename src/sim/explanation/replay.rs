//! Plays one run on plain numbers, and counts what happens in it.

use std::borrow::Cow;

use super::counts::{Counted, RunAmounts, RunSums};
use super::record::RunRecord;
use crate::plain_turn::{Footing, Harm, Head, PlainTurn, Start};
use crate::progress::Progress;
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::{DamageSource, Move, Side, Vitals};
use crate::scenario::{CreatureState, FoeGroup};
use crate::sim::job::Job;
use crate::sim::player::RunsCancelled;
use crate::sim::tally::End;
use crate::strategy::{Pilot, Situation};

/// Replays any run of a job.
pub(super) struct RunReplayer<'a> {
    job: &'a Job,
    hero: CreatureState,
    entries: Vec<ArrayEntry>,
}

struct ArrayEntry {
    foe_group: FoeGroup,
    /// Of its last creature, from 1.
    last_place: u32,
}

/// What has been seen of a run so far.
struct RunLog {
    amounts: RunAmounts,
    /// By the array's entry, for those that have been met.
    meetings: Vec<EntryMeeting>,
    killed_by: Option<DamageSource>,
}

struct EntryMeeting {
    hero_life: i32,
    /// By [`Side`].
    life_lost: [u64; 2],
}

impl EntryMeeting {
    fn new(hero_life: i32) -> Self {
        Self {
            hero_life,
            life_lost: [0; 2],
        }
    }
}

impl<'a> RunReplayer<'a> {
    pub fn new(job: &'a Job) -> Self {
        let scenario = &job.scenario;
        let mut entries = Vec::new();
        let mut last_place = 0;
        for group in &scenario.array {
            last_place += group.count;
            entries.push(ArrayEntry {
                foe_group: scenario.foe_group(&group.creature, group.count),
                last_place,
            });
        }
        Self {
            job,
            hero: scenario.creature_state(&scenario.hero),
            entries,
        }
    }

    /// Plays a run, and adds it to the sums.
    pub fn replay(
        &self,
        run: u64,
        sums: &mut RunSums,
        progress: &Progress,
    ) -> Result<RunRecord, RunsCancelled> {
        let rulebook = self.job.scenario.rulebook();
        let mut hero = self.hero.vitals;
        let mut traits = Cow::from(&self.hero.profile.traits[..]);
        let mut triggers = self.hero.profile.triggers;
        let mut head = Head {
            vitals: self.entries[0].foe_group.foe.vitals,
            place: 1,
            pattern_place: 0,
        };
        let mut stream = Stream::for_run(self.job.seed, run);
        let mut log = RunLog {
            amounts: RunAmounts::default(),
            meetings: vec![EntryMeeting::new(hero.life)],
            killed_by: None,
        };

        let mut turns = 0;
        let end = loop {
            let Some(foe_group) = self.foe_group_at(head.place) else {
                break End::Won;
            };
            if is_dead(hero.life) {
                break End::Lost;
            }
            if turns == self.job.max_turns.get() {
                break End::Unfinished;
            }
            RunsCancelled::check(progress)?;

            let dice = TurnDice::draw(&mut stream, rulebook.rule_set.dice);
            head.pick_intent(foe_group, &hero, self.hero.start_life, dice);
            let choice = self.choose(&hero, &head, foe_group, &mut log.amounts);
            let turn = PlainTurn {
                rulebook,
                hero_moves: &self.hero.profile.moves,
                foe_group_at: |place| self.foe_group_at(place),
                hero: &mut hero,
                hero_start_life: self.hero.start_life,
                traits: &mut traits,
                triggers: &mut triggers,
                head: &mut head,
            };
            turn.play_from(Start::Choice(choice), dice, Footing::default(), |harm| {
                self.log_harm(harm, &mut log);
            });
            turns += 1;
        };

        let record = RunRecord {
            run,
            end,
            turns,
            life_left: hero.life.max(0),
            foes_beaten: head.place - 1,
            last_entry: log.meetings.len() - 1,
            foe_life_left: head.vitals.life.max(0),
            killed_by: log.killed_by,
            life_lost: Side::BOTH.map(|side| log.life_lost_by(side)),
        };
        log.add_to(sums, &record);
        Ok(record)
    }

    fn entry_at(&self, place: u32) -> usize {
        self.entries
            .partition_point(|entry| entry.last_place < place)
    }

    fn foe_group_at(&self, place: u32) -> Option<&FoeGroup> {
        let entry = self.entries.get(self.entry_at(place))?;
        Some(&entry.foe_group)
    }

    /// The hero's move, which is counted with the rule that chose it.
    fn choose(
        &self,
        hero: &Vitals<i32>,
        head: &Head,
        foe_group: &FoeGroup,
        amounts: &mut RunAmounts,
    ) -> Move {
        let situation = Situation {
            rulebook: self.job.scenario.rulebook(),
            hero_moves: &self.hero.profile.moves,
            hero,
            foe: &head.vitals,
            start_lives: [self.hero.start_life, foe_group.foe.start_life],
            foe_index: head.place as i32,
            distance: 1,
            kind: foe_group.kind,
            intent: head.next_move(foe_group).in_lanes(0),
        };
        let choice = match &self.job.pilot {
            Pilot::Strategy(strategy) => {
                let (rule, choice) = strategy.first_fit(&situation);
                amounts.add(Counted::Fired(rule), 1);
                choice
            }
            best_play => best_play.choose(&situation, head.pattern_place),
        };
        amounts.add(Counted::Plays(choice), 1);
        choice
    }

    fn log_harm(&self, harm: Harm, log: &mut RunLog) {
        let index = self.entry_at(harm.place);
        let source = harm.by;
        let loss = harm.loss as u64;
        log.meetings[index].life_lost[harm.victim as usize] += loss;
        log.amounts
            .add(Counted::LifeLostTo(harm.victim, source), loss);
        // A foe that dies with the hero isn't beaten.
        if !harm.is_fatal || (harm.victim == Side::Array && is_dead(harm.hero_life)) {
            return;
        }

        log.amounts.add(Counted::KilledBy(harm.victim, source), 1);
        let entry = &self.entries[index];
        if harm.victim == Side::Hero {
            log.killed_by = Some(source);
        } else if harm.place == entry.last_place && index + 1 < self.entries.len() {
            let mut hero = self.hero.vitals;
            hero.life = harm.hero_life;
            let life_with_loot = hero.boosted(entry.foe_group.loot).life;
            log.meetings.push(EntryMeeting::new(life_with_loot));
        }
    }
}

impl RunLog {
    fn life_lost_by(&self, side: Side) -> u64 {
        let meetings = self.meetings.iter();
        meetings
            .map(|meeting| meeting.life_lost[side as usize])
            .sum()
    }

    fn add_to(self, sums: &mut RunSums, record: &RunRecord) {
        sums.runs += 1;
        sums.add_all(self.amounts);
        match record.end {
            End::Won => sums.add(Counted::LifeOnWinning, record.life_left as u64),
            End::Lost => {
                sums.add(Counted::FoeLifeOnLosing, record.foe_life_left as u64);
                sums.add(Counted::DeathsAt(record.last_entry), 1);
            }
            End::Unfinished => {}
        }
        for side in Side::BOTH {
            sums.add(Counted::LifeLostBy(side), record.life_lost[side as usize]);
        }
        for (entry, meeting) in self.meetings.into_iter().enumerate() {
            sums.add(Counted::LifeOnMeeting(entry), meeting.hero_life as u64);
            for side in Side::BOTH {
                let life_lost = meeting.life_lost[side as usize];
                sums.add(Counted::LifeLostAt(entry, side), life_lost);
            }
        }
    }
}
