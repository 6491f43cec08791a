//! The maps and queues that a war carries from tick to tick, as bytes.
//!
//! They mean something only to the engine that made them. Without them a war goes on soundly, but
//! not as it would have.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::guides::{Guide, Guides, MarchDestination, Queue, Signpost};

#[derive(Serialize, Deserialize)]
struct SideMemory {
    guides: Vec<GuideMemory>,
    queues: Vec<Queue>,
}

#[derive(Serialize, Deserialize)]
struct GuideMemory {
    destination: MarchDestination,
    map: Option<Vec<Signpost>>,
    age: u64,
}

impl Guides {
    pub fn to_bytes(&self) -> Vec<u8> {
        let remember = |guide: &Guide| GuideMemory {
            destination: guide.destination,
            map: guide.map.get().cloned(),
            age: guide.age,
        };
        let sides = [0, 1].map(|side| SideMemory {
            guides: self.guides[side].values().map(remember).collect(),
            queues: self.queues[side].clone(),
        });
        postcard::to_stdvec(&sides).expect("every length is known")
    }

    /// `None` if they aren't of this field.
    pub fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let sides: [SideMemory; 2] = postcard::from_bytes(bytes).ok()?;
        let patches = self.patches.partition.count();
        for (side, memory) in sides.into_iter().enumerate() {
            let mut maps = memory.guides.iter().flat_map(|guide| &guide.map);
            if memory.queues.len() != patches || maps.any(|map| map.len() != patches) {
                return None;
            }
            self.queues[side] = memory.queues;
            for GuideMemory {
                destination,
                map,
                age,
            } in memory.guides
            {
                let map = map.map_or_else(OnceLock::new, OnceLock::from);
                self.guides[side].insert(
                    destination,
                    Guide {
                        destination,
                        map,
                        age,
                    },
                );
            }
        }
        Some(())
    }
}
