//! Engagement: when fights start and end.
//!
//! A *watcher* is an entity with a profile: a mob that aggros, calls for help, leashes and evades.
//! `state` holds a record for each entity, and `editor` has the rules that change them.

mod editor;
mod error;
mod event;
mod options;
mod seams;
mod state;

pub use self::{
    editor::{EngagementEditor, EngagementService},
    error::{EngagementError, EngagementOptionError},
    event::{
        EngagementCause, EngagementEvent, EngagementReport, KillCredit, Participant, WatcherState,
    },
    options::{EngagementOptions, WatcherProfile},
    seams::{AnswersCall, EngagementSeams, NoticeRadius, ThreatLink},
    state::{Engagement, EngagementSnapshot},
};
