//! The fight that can be gone back to, and the question before another takes its place.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::autosave::Autosave;
use super::navigation::{FightSource, FightUnderWay, Screen, StartFight};
use crate::gui::keys::Hotkeys;
use crate::gui::look::choices::{self, Answer};
use crate::gui::pass::{DrawStage, RootUi};
use crate::text::{plural, shortened};

pub fn plugin(app: &mut App) {
    let take_keys = |mut keys: ResMut<Hotkeys>| keys.is_typing = true;
    app.add_systems(
        EguiPrimaryContextPass,
        (
            take_keys.in_set(DrawStage::Input),
            ask.in_set(DrawStage::Dialog),
        )
            .run_if(resource_exists::<Waiting>),
    );
}

#[derive(SystemParam)]
pub struct UnfinishedFight<'w> {
    under_way: Res<'w, FightUnderWay>,
    autosave: Res<'w, Autosave>,
}

/// A fight that starts if the player agrees.
#[derive(Resource)]
struct Waiting(StartFight);

impl UnfinishedFight<'_> {
    /// Its name and how far it has got, if there is one.
    pub fn description(&self) -> Option<String> {
        let live = self
            .under_way
            .0
            .as_ref()
            .map(|(scenario, turns)| (scenario, *turns));
        let (scenario, turns) = live.or(self
            .autosave
            .unfinished()
            .map(|save| (&save.scenario, save.record.turns())))?;
        Some(format!(
            "{}, after {}",
            shortened(scenario.name(), 24),
            plural(turns, "turn")
        ))
    }

    pub fn resume(&self, commands: &mut Commands) {
        if self.under_way.0.is_some() {
            commands.insert_resource(NextState::Pending(Screen::Fight));
        } else if let Some(save) = self.autosave.unfinished() {
            commands.write_message(StartFight::new(FightSource::Save(save.clone()), None));
        }
    }

    /// Starts a fight, but asks first if it would take this one's place.
    pub fn replace_with(&self, fight: StartFight, commands: &mut Commands) {
        if self.description().is_some() {
            commands.insert_resource(Waiting(fight));
        } else {
            commands.write_message(fight);
        }
    }
}

fn ask(
    mut commands: Commands,
    ui: Res<RootUi>,
    waiting: Res<Waiting>,
    unfinished: UnfinishedFight,
) {
    let text = format!(
        "{}. A new fight takes its place.",
        unfinished.description().unwrap_or_default()
    );
    let Some(answer) = choices::confirm(
        &ui,
        "A fight is under way",
        &text,
        ["Go back to it", "Start the new one"],
    ) else {
        return;
    };
    commands.remove_resource::<Waiting>();
    match answer {
        Answer::Keep => unfinished.resume(&mut commands),
        Answer::Replace => _ = commands.write_message(waiting.0.clone()),
        Answer::Cancel => {}
    }
}
