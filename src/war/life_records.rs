//! Every creature that has been on the field, living or not, one by one.

use std::io;

use super::census::RegimentCensus;
use super::components::{CreatureRef, Position};
use super::lives::{CreatureDeparture, Leaving};
use super::regiments::Regiments;
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Cast, CreatureId, Roster};

/// A hero, or one foe of an array. Its times are ticks.
pub(crate) struct LifeRecord<'a> {
    pub who: CreatureRef,
    pub regiment: &'a RegimentCensus,
    /// Its template's key.
    pub key: &'a str,
    pub arrived: u64,
    pub kills: u32,
    pub died: Option<u64>,
    pub killer: Option<CreatureRef>,
    pub fled: Option<u64>,
    /// Where it died or fled, or else where it stands.
    pub position: Position,
}

impl War {
    /// In the order of their ids and places. The plan must have asked for lives.
    pub(crate) fn each_life(
        &self,
        mut visit: impl FnMut(LifeRecord) -> io::Result<()>,
    ) -> io::Result<()> {
        let world = self.world();
        let cast = world.resource::<Cast>();
        let war_tables = world.resource::<WarTables>();
        let regiments = world.resource::<Regiments>();
        let lives = self.lives().expect("the plan asked for lives");

        let mut departures: Vec<&CreatureDeparture> = lives.departures.iter().collect();
        departures.sort_unstable_by_key(|departure| departure.who);
        let mut killers: Vec<CreatureRef> =
            departures.iter().filter_map(|one| one.killer()).collect();
        killers.sort_unstable();
        let mut departures = departures.into_iter().peekable();
        let mut killers = killers.into_iter().peekable();

        for (id, arrival) in (0..).map(CreatureId).zip(&lives.arrivals) {
            let regiment = war_tables.regiment_of(arrival.cast_id);
            let standing = Roster::find(world, id).and_then(|creature| creature.get::<Position>());
            let mut position = *standing.unwrap_or(&arrival.position);
            // A head's flight is that of all behind it too.
            let mut fled = None;
            for place in war_tables.places_in(regiment) {
                let who = CreatureRef { id, place };
                let template = cast
                    .creature(war_tables.cast_id_at(regiment, place))
                    .template;
                let mut record = LifeRecord {
                    who,
                    regiment: &regiments[regiment].census,
                    key: &cast.scenario.catalogue.template(template).key,
                    arrived: arrival.tick,
                    kills: std::iter::from_fn(|| killers.next_if_eq(&who)).count() as u32,
                    died: None,
                    killer: None,
                    fled,
                    position,
                };
                if let Some(departure) = departures.next_if(|departure| departure.who == who) {
                    record.position = departure.position;
                    record.killer = departure.killer();
                    match departure.cause {
                        Leaving::Killed(_) => record.died = Some(departure.tick),
                        Leaving::Fled => {
                            fled = Some(departure.tick);
                            position = departure.position;
                            record.fled = fled;
                        }
                    }
                }
                visit(record)?;
            }
        }
        Ok(())
    }
}
