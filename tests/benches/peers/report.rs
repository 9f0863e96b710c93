//! The lines of results, and the table of ratios.

use crate::timing::Timings;

struct Row {
    workload: &'static str,
    entities: usize,
    ours: Timings,
    /// Each peer's mean, and the configuration that won.
    peers: Vec<(&'static str, f64, String)>,
}

pub struct Report {
    rows: Vec<Row>,
    remarks: Vec<String>,
}

impl Report {
    pub fn start() -> Self {
        println!("workload,entities,contender,mean_ms,p99_ms");
        Self { rows: Vec::new(), remarks: Vec::new() }
    }

    /// Starts a workload's results with ours.
    pub fn ours(&mut self, workload: &'static str, entities: usize, ours: &Timings) {
        self.rows.push(Row { workload, entities, ours: ours.clone(), peers: Vec::new() });
        self.print("ours", ours);
    }

    /// Adds a peer to the last workload.
    pub fn peer(&mut self, name: &'static str, configuration: &str, timings: &Timings) {
        self.print(name, timings);
        let row = self.rows.last_mut().expect("ours comes first");
        row.peers.push((name, timings.mean_ms(), configuration.into()));
    }

    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    pub fn print_ratios(&self) {
        println!("\nEach peer's mean tick over ours, so that above 1 we are faster.\n");
        println!("{:<19}{:>9}{:>10}{:>10}", "workload", "entities", "ours, ms", "p99/mean");
        for Row { workload, entities, ours, peers } in &self.rows {
            let mean = ours.mean_ms();
            print!(
                "{workload:<19}{entities:>9}{mean:>10.4}{:>10.1}",
                ours.percentile_ms(99) / mean
            );
            peers.iter().for_each(|(name, theirs, _)| print!("   {name} {:>5.2}x", theirs / mean));
            println!();
        }
        self.remarks.iter().for_each(|remark| println!("\n{remark}"));
        println!("\nThe configuration that was fastest for each peer:\n");
        for row in self.rows.iter().filter(|row| !row.peers.is_empty()) {
            let peers: Vec<_> =
                row.peers.iter().map(|(name, _, best)| format!("{name}: {best}")).collect();
            println!("{:<19}{:>9}   {}", row.workload, row.entities, peers.join("; "));
        }
    }

    fn print(&self, contender: &str, timings: &Timings) {
        let Row { workload, entities, .. } = self.rows.last().expect("a workload has begun");
        let (mean, p99) = (timings.mean_ms(), timings.percentile_ms(99));
        println!("{workload},{entities},{contender},{mean:.5},{p99:.5}");
    }
}
