//! The time of each load's step, at both of its sizes.

use targeting_tests::loads::Load;

use crate::{report::Report, timing::Timings};

pub fn measure(load: &Load, report: &mut Report) {
    for size in load.sizes {
        let timings = Timings::of(|timings| (load.run)(size, &mut |step| timings.tick(step)));
        report.ours(load.name, size as usize, &timings);
    }
}
