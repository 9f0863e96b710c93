//! The fight as text.

use std::{fmt, time::Duration};

use crate::{
    recording::{Beat, Frame, Recording},
    story,
    units::Unit,
};

const BAR_WIDTH: usize = 30;

pub struct Report<'a>(pub &'a Recording);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "A dragon against two tanks, a healer, two damage dealers and a turret.")?;
        writeln!(f, "The players follow a script. Each → is a switch that the library decided.\n")?;
        for line in story::tell(self.0) {
            let arrow = if line.is_switch { "  → " } else { "" };
            writeln!(f, "{:>6.1} s  {arrow}{}", line.time.as_secs_f64(), line.text)?;
        }
        if let Some(frame) = self.frame_before_aggro_is_pulled() {
            write_meter(f, frame)?;
        }
        if let Some((time, explanation)) = &self.0.explanation {
            writeln!(
                f,
                "\nWhy that target? host.explain(Dragon) at {:.1} s\n",
                time.as_secs_f64()
            )?;
            explanation.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}

impl Report<'_> {
    fn frame_before_aggro_is_pulled(&self) -> Option<&Frame> {
        let pulls_aggro = |(_, beat): &&(Duration, Beat)| matches!(beat, Beat::Switch(it) if it.monster == Unit::Dragon && !it.new.is_tank());
        let (time, _) = self.0.beats.iter().find(pulls_aggro)?;
        self.0.frames.iter().rfind(|frame| frame.time < *time)
    }
}

fn write_meter(f: &mut fmt::Formatter<'_>, frame: &Frame) -> fmt::Result {
    let seconds = frame.time.as_secs_f64();
    writeln!(
        f,
        "\nDragon's threat at {seconds:.1} s. It takes 110% to pull in melee, 130% at range.\n"
    )?;
    for line in &frame.meter {
        let length = (line.threat / frame.meter[0].threat * BAR_WIDTH as f64).round() as usize;
        let (bar, percent) = ("█".repeat(length), line.share.unwrap_or(0.0) * 100.0);
        let is_target = frame.poses[&Unit::Dragon].target == Some(line.source);
        let mark = if is_target { "  ← target" } else { "" };
        writeln!(
            f,
            "  {:<8} {bar:<BAR_WIDTH$} {:>5.0} {percent:>6.1}%{mark}",
            line.source, line.threat
        )?;
    }
    Ok(())
}
