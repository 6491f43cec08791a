//! Takes the place of `bevy_dev_tools`, of which `bevy_remote` names one type.
//!
//! The real crate depends on Bevy's renderer, 3D and UI: about 130 crates more in the build without
//! a window. The type serves only the method `schedule.graph`, which `war --serve` doesn't offer.
//! Dwemthy builds and behaves the same with the real crate, as it does from a package.

pub mod schedule_data {
    pub mod serde {
        /// It has no values.
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        pub enum ScheduleData {}

        impl ScheduleData {
            pub fn from_schedule<S, C, M>(
                _schedule: S,
                _components: C,
                _metadata: M,
            ) -> Result<Self, &'static str> {
                Err("this build has no schedule graphs")
            }
        }
    }
}
