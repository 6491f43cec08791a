//! Decides a scenario's expectations, of its duel and of its war.

use std::sync::Arc;

use super::duel_claim::DuelClaim;
use super::verdict::{FightKind, Verdict};
use super::war_claim::WarClaim;
use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::{Expectation, Scenario, Setting};

/// The seed of `verify`, which must give one answer every time that it is run.
pub(crate) const VERIFY_SEED: u64 = 1;

/// An expectation, with its settings applied and its strategy read.
pub(crate) struct Claim {
    expectation: Expectation,
    fight: ClaimedFight,
}

enum ClaimedFight {
    Duel(Box<DuelClaim>),
    War(Box<WarClaim>),
}

impl Claim {
    pub const NONE: &str = "there is nothing to verify; add an [[expect]] table with a strategy, or a [[war.expect]] table with orders, and a band such as win_rate = \"55%..65%\"";

    /// Checks each of a scenario's expectations, and does no long work.
    pub fn all(scenario: &Arc<Scenario>, progress: &Progress) -> Result<Vec<Self>, InputError> {
        let mut claims = Vec::new();
        let duels = (scenario.expectations.iter()).map(|each| (each, FightKind::Duel));
        let wars = (scenario.war_expectations.iter()).map(|each| (each, FightKind::War));
        for (expectation, kind) in duels.chain(wars) {
            let varied = with_settings_of(expectation, scenario, progress)?;
            let fight = match kind {
                FightKind::Duel => {
                    ClaimedFight::Duel(DuelClaim::new(expectation, varied, progress)?.into())
                }
                FightKind::War => {
                    ClaimedFight::War(WarClaim::new(expectation, &varied, progress)?.into())
                }
            };
            let expectation = expectation.clone();
            claims.push(Self { expectation, fight });
        }
        Ok(claims)
    }

    /// The verdicts of the claims that are decided before any cancellation.
    pub fn decide_all(
        claims: &[Self],
        seed: u64,
        threads: usize,
        progress: &Progress,
    ) -> Vec<Verdict> {
        let decided = claims
            .iter()
            .map_while(|claim| claim.decide(seed, threads, progress));
        decided.flatten().collect()
    }

    /// A verdict for each band, unless it is cancelled first. `progress` counts runs, with no total.
    pub fn decide(&self, seed: u64, threads: usize, progress: &Progress) -> Option<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for &band in &self.expectation.bands {
            let (fight, measurement) = match &self.fight {
                ClaimedFight::Duel(duel) => {
                    (FightKind::Duel, duel.measure(band, seed, threads, progress))
                }
                ClaimedFight::War(war) => {
                    (FightKind::War, war.measure(band, seed, threads, progress))
                }
            };
            if progress.is_cancelled() {
                return None;
            }
            verdicts.push(Verdict {
                expectation: self.expectation.clone(),
                fight,
                band,
                decision: measurement.decision(band),
                value: measurement.value,
                interval: measurement.interval,
                evidence: measurement.evidence,
            });
        }
        Some(verdicts)
    }
}

fn with_settings_of(
    expectation: &Expectation,
    base: &Arc<Scenario>,
    progress: &Progress,
) -> Result<Arc<Scenario>, InputError> {
    if expectation.settings.is_empty() {
        return Ok(base.clone());
    }
    let mut settings = Vec::new();
    for written in &expectation.settings {
        let setting = Setting::parse(&written.text, base);
        settings.push(setting.map_err(|cause| base.fault(written, &cause))?);
    }
    let scenario = base.with(settings.clone())?;
    for setting in &settings {
        setting.warn(&scenario, progress.warnings());
    }
    Ok(scenario.into())
}
