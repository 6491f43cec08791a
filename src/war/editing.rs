//! Makes an edit, or says why it can't be made.

use bevy::ecs::system::{RunSystemOnce, SystemState};
use bevy::prelude::*;

use super::command::{self, WarVerdict};
use super::edit::WarEdit;
use super::queries::CreatureQueries;
use super::regiments::Regiments;
use super::war_tables::WarTables;
use crate::battle::{Cast, Gauge, Identity, Roster};
use crate::input::unknown;
use crate::rules::{Side, Stat, Vital, VitalSet, Vitals};
use crate::scenario::limits::{self, MAX_ORDERS};
use crate::scenario::{Armies, FormulaText, Order, OrderReader, OrderTask, Until};
use crate::text::quoted;

/// A loss from behind adds this much.
const MAX_SHOCK_A_LOSS: u64 = 3;

/// It writes only what the edit names. The war must then heed that, and be judged anew.
pub(super) fn apply(world: &mut World, armies: &Armies, edit: &WarEdit) -> Result<(), String> {
    if world.resource::<WarVerdict>().is_final() {
        return Err("the war is over; go back to an earlier tick".into());
    }
    match *edit {
        WarEdit::Creature {
            id,
            ref number,
            value,
        } => {
            let creature = Roster::find(world, id);
            let creature =
                creature.ok_or_else(|| format!("creature {} is not on the field", id.0))?;
            let who = *creature.get::<Identity>().expect("every creature has one");
            let row = creature.location().table_row.index_u32();
            set_number(world, who.side(), &[(row, who)], number, value)
        }
        WarEdit::Members {
            regiment,
            ref number,
            value,
        } => {
            check_is_left(world, regiment)?;
            let members = members_of(world, regiment);
            if members.is_empty() {
                return Err(format!(
                    "{} has not arrived",
                    quoted(&armies.name_at(regiment))
                ));
            }
            let side = world.resource::<WarTables>().side_of(regiment);
            set_number(world, side, &members, number, value)
        }
        WarEdit::Orders {
            regiment,
            ref orders,
        } => {
            check_obeys(world, regiment)?;
            check_orders(armies, regiment, orders)?;
            world.resource_mut::<WarTables>().regiments[regiment].orders = orders.clone();
            start_orders_afresh(world, regiment);
            Ok(())
        }
        WarEdit::QueueOrder { regiment, order } => queue_order(world, armies, regiment, order),
        WarEdit::Facing { regiment, facing } => {
            check_obeys(world, regiment)?;
            world.resource_mut::<Regiments>()[regiment].facing = facing;
            Ok(())
        }
        WarEdit::Shock { regiment, shock } => {
            check_obeys(world, regiment)?;
            let state = &mut world.resource_mut::<Regiments>()[regiment];
            state.shock = shock.min(MAX_SHOCK_A_LOSS * state.census.mustered);
            Ok(())
        }
    }
}

fn check_is_left(world: &World, regiment: usize) -> Result<(), String> {
    let state = world.resource::<Regiments>().get(regiment);
    let census = &state
        .ok_or_else(|| format!("there is no regiment {regiment}"))?
        .census;
    if census.standing() + census.waiting == 0 {
        return Err(format!("none of {} is left", quoted(&census.name)));
    }
    Ok(())
}

fn check_obeys(world: &World, regiment: usize) -> Result<(), String> {
    check_is_left(world, regiment)?;
    let census = &world.resource::<Regiments>()[regiment].census;
    if census.is_routed() {
        return Err(format!(
            "{} has routed, and obeys nobody",
            quoted(&census.name)
        ));
    }
    Ok(())
}

/// They are held to the rules of a scenario's file by being read back from their text.
pub(super) fn check_orders(
    armies: &Armies,
    regiment: usize,
    orders: &[Order],
) -> Result<(), String> {
    if orders.len() > MAX_ORDERS {
        return Err(format!("a regiment has at most {MAX_ORDERS} orders"));
    }
    let (side, _) = armies
        .all()
        .nth(regiment)
        .expect("the regiment has been found");
    let count = armies.all().count();
    let reader = OrderReader::new(armies);
    for order in orders {
        if matches!(order.task, OrderTask::AttackRegiment(named) if named >= count)
            || matches!(order.until, Some(Until::Engaged(named)) if named >= count)
        {
            return Err("an order names a regiment that there isn't".into());
        }
        let text = FormulaText::new(order.text(&|named| armies.name_at(named)));
        reader
            .read(&text, side)
            .map_err(|error| error.cause().to_owned())?;
    }
    Ok(())
}

fn queue_order(
    world: &mut World,
    armies: &Armies,
    regiment: usize,
    order: Order,
) -> Result<(), String> {
    check_obeys(world, regiment)?;
    let done = world.resource::<Regiments>()[regiment].order;
    let so_far = &world.resource::<WarTables>().regiments[regiment].orders;
    let to_do = so_far.get(done..).unwrap_or_default();
    let ending = to_do.iter().take_while(|order| !order.is_endless()).count();

    let mut orders = to_do[..ending].to_vec();
    orders.push(order);
    if !order.is_endless() {
        orders.extend(to_do.get(ending));
    }
    check_orders(armies, regiment, &orders)?;

    world.resource_mut::<WarTables>().regiments[regiment].orders = orders;
    world.resource_mut::<Regiments>()[regiment].order = 0;
    if ending == 0 {
        start_orders_afresh(world, regiment);
    }
    Ok(())
}

fn start_orders_afresh(world: &mut World, regiment: usize) {
    let result = world.run_system_once_with(command::start_orders_afresh, regiment);
    result.expect("the world has every resource of a war");
}

/// Each with its table row.
fn members_of(world: &mut World, regiment: usize) -> Vec<(u32, Identity)> {
    let mut identities = world.query::<(Entity, &Identity)>();
    let war_tables = world.resource::<WarTables>();
    let all = identities.iter(world);
    let members = all.filter(|(_, who)| war_tables.regiment_of(who.cast_id) == regiment);
    let row_of = |entity: Entity| world.entity(entity).location().table_row.index_u32();
    members
        .map(|(entity, &who)| (row_of(entity), who))
        .collect()
}

/// `creatures` are some of one regiment, each with its table row. It sets all or none.
fn set_number(
    world: &mut World,
    side: Side,
    creatures: &[(u32, Identity)],
    name: &str,
    value: i64,
) -> Result<(), String> {
    let cast = world.resource::<Cast>().clone();
    let vital = vital_named(&cast, creatures[0].1, name)?;
    let limits = vital.limits(cast.rulebook());
    let lowest = if vital == Vital::Life {
        0
    } else {
        *limits.start()
    };
    let value = limits::within(name, value, lowest..=*limits.end())?;

    let mut queries = SystemState::<CreatureQueries>::new(world);
    let mut queries = queries.get_mut(world).expect("a query is always valid");
    let columns = queries.columns();
    let table = columns.of(side);
    let stats: VitalSet = Stat::ALL.into_iter().map(Vital::of_stat).collect();
    for &(row, who) in creatures {
        let mut edited = table.read(row, Vitals::blank(), stats);
        edited.max_life = table.max_life(row);
        *edited.get_mut(vital) = value;
        let profile = &cast.creature(who.cast_id).profile;
        profile.check(&edited.stats(), edited.max_life, side)?;
    }
    for &(row, _) in creatures {
        table.column(vital).set(row, value);
    }
    Ok(())
}

fn vital_named(cast: &Cast, who: Identity, name: &str) -> Result<Vital, String> {
    let stats = Stat::ALL.map(|stat| (stat.name().to_owned(), Some(Vital::of_stat(stat))));
    let gauges = Gauge::of(cast, who).map(|gauge| (gauge.name(cast), gauge.vital()));
    let numbers: Vec<(String, Option<Vital>)> = stats.into_iter().chain(gauges).collect();
    match numbers.iter().find(|(known, _)| known == name) {
        Some(&(_, Some(vital))) => Ok(vital),
        Some((_, None)) => Err(format!(
            "{} is a trait, which can't be changed in a war",
            quoted(name)
        )),
        None => Err(unknown(
            "number",
            name,
            numbers.iter().map(|(known, _)| known.as_str()),
        )),
    }
}

/// Refuses orders that a regiment would accept, but that can come to nothing as the war stands.
#[cfg(feature = "gui")]
pub(super) fn check_is_of_use(world: &World, edit: &WarEdit) -> Result<(), String> {
    use super::field::{Battlefield, Whereabouts};

    let (regiment, orders) = match edit {
        WarEdit::Orders { regiment, orders } => (*regiment, &orders[..]),
        WarEdit::QueueOrder { regiment, order } => (*regiment, std::slice::from_ref(order)),
        _ => return Ok(()),
    };
    check_obeys(world, regiment)?;
    let regiments = world.resource::<Regiments>();
    let own = &regiments[regiment].census;
    let field = world.resource::<Battlefield>();
    let can_walk_to = |cell: [u32; 2]| {
        let islands = field.terrain.islands();
        let island = islands[field.terrain.index_at(cell)];
        let whereabouts = Whereabouts::new(field);
        let members = whereabouts.members(own.side, regiment).iter();
        let mut tiles = members.flat_map(|&some| field.tiles.split(field.grid, some));
        own.waiting > 0 || tiles.any(|(tile, _)| islands[field.tiles.index(tile)] == island)
    };
    let is_open = |cell: [u32; 2]| {
        let cell = UVec2::from(cell).as_ivec2();
        field.grid.whole().contains(cell) && field.tile_at(cell).is_open()
    };

    for order in orders {
        match order.task {
            OrderTask::Go(cell @ [x, y]) if is_open(cell) && !can_walk_to(cell) => {
                return Err(format!("{} has no way to {x},{y}", quoted(&own.name)));
            }
            OrderTask::AttackRegiment(quarry) => {
                let quarry = regiments.get(quarry).map(|quarry| &quarry.census);
                if let Some(beaten) = quarry.filter(|quarry| quarry.is_beaten()) {
                    return Err(format!("{} is beaten already", quoted(&beaten.name)));
                }
            }
            _ => {}
        }
    }
    Ok(())
}
