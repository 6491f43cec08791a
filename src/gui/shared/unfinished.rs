//! The fight that can be gone back to, and the question before another takes its place.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::autosave::Autosave;
use super::navigation::{FightSource, FightUnderWay, Screen, StartFight};
use crate::gui::keys::take_keys;
use crate::gui::look::choices::{self, Confirmation};
use crate::gui::pass::{DrawStage, RootUi};
use crate::text::{plural, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            take_keys.in_set(DrawStage::Input),
            ask_before_replacing.in_set(DrawStage::Dialog),
        )
            .run_if(resource_exists::<WaitingFight>),
    );
}

#[derive(SystemParam)]
pub struct UnfinishedFight<'w> {
    under_way: Res<'w, FightUnderWay>,
    autosave: Res<'w, Autosave>,
}

/// A fight that starts if the player agrees.
#[derive(Resource)]
struct WaitingFight(StartFight);

impl UnfinishedFight<'_> {
    /// Its name and how far it has got, if there is one.
    pub fn description(&self) -> Option<String> {
        let (scenario, turns) = match &self.under_way.0 {
            Some((scenario, turns)) => (scenario, *turns),
            None => {
                let save = self.autosave.unfinished()?;
                (&save.scenario, save.record.turns())
            }
        };
        let name = shortened(scenario.name(), 24);
        Some(format!("{name}, after {}", plural(turns, "turn")))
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
            commands.insert_resource(WaitingFight(fight));
        } else {
            commands.write_message(fight);
        }
    }
}

fn ask_before_replacing(
    mut commands: Commands,
    ui: Res<RootUi>,
    waiting: Res<WaitingFight>,
    unfinished: UnfinishedFight,
) {
    let answer = match unfinished.description() {
        Some(description) => {
            let text = format!("{description}. A new fight takes its place.");
            let buttons = ["Go back to it", "Start the new one"];
            choices::confirm(&ui, "A fight is under way", &text, buttons)
        }
        // The autosave has since written that fight's end, so nothing would be lost.
        None => Some(Confirmation::Replace),
    };
    let Some(answer) = answer else { return };

    commands.remove_resource::<WaitingFight>();
    match answer {
        Confirmation::Keep => unfinished.resume(&mut commands),
        Confirmation::Replace => {
            commands.write_message(waiting.0.clone());
        }
        Confirmation::Cancel => {}
    }
}
