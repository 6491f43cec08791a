//! One turn, or the end of one, on plain numbers.

use std::borrow::Cow;

use super::{Report, Scene};
use crate::battle::{Identity, Traits};
use crate::plain_turn::{Head, PlainTurn, Start};
use crate::rules::Side;
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::turn::Cause;
use crate::strategy::Situation;

/// A hero and its target, by their table rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Bout {
    pub hero: u32,
    pub head: u32,
}

impl Scene<'_> {
    /// The role of a head, which its identity may lag behind until the tick ends. An emptied array has none.
    #[inline(always)]
    pub(super) fn role_of(&self, head: u32) -> Option<u32> {
        self.orders.role_at(
            self.heads.identity[head as usize].role,
            self.places.get(head as usize) as u32,
        )
    }

    #[inline(always)]
    pub(super) fn pattern_place(&self, head: u32) -> usize {
        if self.pattern_places.0.is_empty() {
            0
        } else {
            self.pattern_places.get(head as usize) as usize
        }
    }

    /// Plays a whole turn, or what follows the head's death if that has been played already.
    pub(super) fn play_plainly(
        &self,
        Bout {
            hero: row,
            head: head_row,
        }: Bout,
        slain: Option<Cause>,
        report: &mut Report,
    ) {
        let (orders, rulebook, who) = (
            self.orders,
            &*self.orders.rulebook,
            self.heroes.identity[row as usize],
        );
        let Some(role) = self.role_of(head_row) else {
            return;
        };
        let (own, foe) = (
            &orders.heroes[Identity::hero_regiment(who.role)],
            orders.foe(role),
        );
        let mut hero = self.heroes.read(row, own.hero.vitals, own.varying);
        let mut traits = Cow::from(&own.hero.profile.traits[..]);
        for &index in &orders.looted_traits {
            traits.to_mut()[index].number = self.traits[row as usize].0[index];
        }
        let (place, pattern_place) = (
            self.places.get(head_row as usize) as u32,
            self.pattern_place(head_row),
        );
        let mut head = Head {
            vitals: self
                .heads
                .read(head_row, foe.foe_group.foe.vitals, foe.varying),
            place,
            pattern_place,
        };

        let hero_moves = &own.hero.profile.moves;
        let start = slain.map_or_else(
            || {
                Start::Choice(own.strategy.choose(&Situation {
                    rulebook,
                    hero_moves,
                    hero: &hero,
                    foe: &head.vitals,
                    start_lives: [own.hero.start_life, foe.foe_group.foe.start_life],
                    foe_index: place as i32,
                    kind: foe.foe_group.kind,
                    intent: foe.foe_group.foe.profile.intent(pattern_place),
                }))
            },
            Start::Slain,
        );
        let dice = TurnDice::draw(
            &mut Stream::for_war(orders.seed, self.tick, who.id.0 as i32),
            rulebook.rule_set.dice,
        );
        let foe_group_at = |place| {
            orders
                .role_at(role, place)
                .map(|role| &orders.foe(role).foe_group)
        };
        let turn = PlainTurn {
            rulebook,
            hero_moves,
            foe_group_at,
            hero: &mut hero,
            traits: &mut traits,
            head: &mut head,
        };
        turn.play_from(start, dice, |harm| {
            if self.has_detail {
                report.ledger.record(
                    [who.role, orders.role_at(role, harm.place).unwrap_or(role)],
                    harm,
                );
            }
        });

        self.heroes.write(row, &mut hero, own.varying);
        report.gone[Side::Hero as usize].extend(is_dead(hero.life).then_some(row));
        let varying = orders
            .role_at(role, head.place)
            .map_or(foe.varying, |now| foe.varying | orders.foe(now).varying);
        self.heads.write(head_row, &mut head.vitals, varying);
        if rulebook.rule_set.has_move_lists {
            self.pattern_places
                .set(head_row as usize, head.pattern_place as i32);
        }
        if head.place > place {
            self.places.set(head_row as usize, head.place as i32);
            (place + 1..=head.place).for_each(|next| report.add_kill(orders, head_row, role, next));
            report
                .looted
                .extend((!orders.looted_traits.is_empty()).then(|| (row, Traits::of(&traits))));
        }
    }
}
