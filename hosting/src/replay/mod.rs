//! Recording a host, and showing the recording as a web page.

mod error;
mod frame;
mod history;
mod moment;
mod page;
mod recorder;
mod scope;
mod tracks;

pub use error::RecordError;
pub use recorder::Recorder;
