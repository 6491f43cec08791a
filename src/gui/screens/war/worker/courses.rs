//! The logs of a war's first course and its branch, and what the window is told of them.

use super::course_log::CourseLog;
use crate::war::chronicle::Chronicle;
use crate::war::moment::WarMoment;
use crate::war::timeline::{WarCourse, WarTimeline};
use crate::war::{TimedEdit, War};

#[derive(Clone)]
pub struct CourseLogs {
    first: CourseLog,
    branch: Option<CourseLog>,
    edits_made: u64,
}

pub struct TimelineReport {
    pub requests_served: u64,
    /// It changes whenever either course does.
    pub edits_made: u64,
    pub course: WarCourse,
    pub first_tick: u64,
    /// The latest that this course has been played to.
    pub last_tick: u64,
    pub branch_tick: Option<u64>,
    pub keyframe_bytes: usize,
    /// All of this course's, in the order of their ticks. After a seek, some may be yet to come.
    pub edits: Vec<TimedEdit>,
    /// The present tick on the first course, and on the branch if there is one.
    pub moments: Vec<(WarCourse, WarMoment)>,
    logs: CourseLogs,
}

impl CourseLogs {
    pub fn new(war: &War, chronicle: &Chronicle) -> Self {
        Self {
            first: CourseLog::new(war, chronicle),
            branch: None,
            edits_made: 0,
        }
    }

    pub fn of(&mut self, course: WarCourse) -> &mut CourseLog {
        match course {
            WarCourse::First => &mut self.first,
            WarCourse::Branch => self.branch.as_mut().expect("an edit has started it"),
        }
    }

    pub fn start_branch(&mut self) {
        self.branch = Some(self.first.clone());
    }

    pub fn note_edit(&mut self, course: WarCourse, war: &War, chronicle: &Chronicle) {
        self.edits_made += 1;
        self.of(course).note_edit(war, chronicle);
    }

    pub fn report(&self, timeline: &WarTimeline, requests_served: u64) -> TimelineReport {
        let branch = timeline.branch_tick().map(|_| WarCourse::Branch);
        let courses = [WarCourse::First].into_iter().chain(branch);
        TimelineReport {
            requests_served,
            edits_made: self.edits_made,
            course: timeline.course(),
            first_tick: timeline.first_tick(),
            last_tick: timeline.last_tick(),
            branch_tick: timeline.branch_tick(),
            keyframe_bytes: timeline.keyframe_bytes(),
            edits: timeline.war().plan().edits.clone(),
            moments: courses
                .map(|course| (course, timeline.moment(course)))
                .collect(),
            logs: self.clone(),
        }
    }
}

impl TimelineReport {
    /// That of the course which the war is on.
    pub fn log(&self) -> &CourseLog {
        match &self.logs.branch {
            Some(branch) if self.course == WarCourse::Branch => branch,
            _ => &self.logs.first,
        }
    }

    pub fn other_log(&self) -> Option<&CourseLog> {
        match self.course {
            WarCourse::First => self.logs.branch.as_ref(),
            WarCourse::Branch => Some(&self.logs.first),
        }
    }
}
