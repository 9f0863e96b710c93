//! Where the entities start: generated, or read from CSV.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use targeting_hosting::{EntityState, Team};

/// An entity with its id. A neutral one has no team.
pub type Unit = (u64, EntityState<u64>);

const COLUMNS: [&str; 6] = ["id", "team", "x", "y", "z", "heading"];

/// Two mixed teams, with one entity per 25 square units.
pub fn generate(count: u32, seed: u64) -> Vec<Unit> {
    let mut random = Pcg64::seed_from_u64(seed);
    let side = (count as f32 * 25.0).sqrt();
    let unit = |id: u32| {
        let position = [side, side, 2.0].map(|size| random.random::<f32>() * size);
        let facing = facing(random.random_range(0.0..360.0));
        (id.into(), EntityState::npc(position).with_facing(facing).with_team(Team(id % 2)))
    };
    (0..count).map(unit).collect()
}

/// Reads a layout. The header decides the separator and the order of the columns, and a title above
/// it is skipped.
pub fn parse(text: &str) -> Result<Vec<Unit>> {
    let header = find_header(text)?;
    let body = text.split_inclusive('\n').skip(header.line).collect::<String>();
    let mut reader = Rows { header: &header, teams: HashMap::new(), lines_by_id: HashMap::new() };
    let mut units = Vec::new();
    let mut csv = records(&body, header.separator);
    let (mut row, mut counted, mut line) = (StringRecord::new(), 0, header.line + 1);
    while csv.read_record(&mut row)? {
        // The reader's own line count leaves out the blank lines before a row.
        let from = row.position().map_or(0, |position| position.byte() as usize);
        let start = body.len() - body[from..].trim_start_matches('\n').len();
        line += body[counted..start].matches('\n').count();
        counted = start;
        if row.iter().any(|cell| !cell.is_empty()) {
            units.push(reader.read(&row, line).with_context(|| format!("line {line}"))?);
        }
    }
    ensure!(!units.is_empty(), "there are no rows after the header on line {}", header.line);
    Ok(units)
}

struct Header {
    line: usize,
    separator: u8,
    width: usize,
    /// Where each of `COLUMNS` is.
    places: Vec<usize>,
}

fn find_header(text: &str) -> Result<Header> {
    let mut closest: Option<(usize, Vec<&str>)> = None;
    for (line, content) in (1..=50).zip(text.lines()) {
        for separator in *b",;\t|" {
            let Some(Ok(cells)) = records(content, separator).into_records().next() else {
                continue;
            };
            let places = |name| {
                cells
                    .iter()
                    .enumerate()
                    .filter(move |(_, cell)| clean(cell).eq_ignore_ascii_case(name))
                    .map(|it| it.0)
            };
            let missing: Vec<_> =
                COLUMNS.into_iter().filter(|name| places(name).count() == 0).collect();
            if missing.is_empty() {
                if let Some(name) = COLUMNS.into_iter().find(|name| places(name).count() > 1) {
                    bail!("line {line}: there are two columns named `{name}`");
                }
                let places = COLUMNS.into_iter().flat_map(places).collect();
                return Ok(Header { line, separator, width: cells.len(), places });
            }
            if closest.as_ref().is_none_or(|(_, fewest)| missing.len() < fewest.len()) {
                closest = Some((line, missing));
            }
        }
    }
    let (line, missing) = closest.context("the file is empty")?;
    bail!("line {line}: the header lacks `{}`", missing.join("`, `"))
}

struct Rows<'a> {
    header: &'a Header,
    teams: HashMap<String, Team>,
    lines_by_id: HashMap<u64, usize>,
}

impl Rows<'_> {
    fn read(&mut self, row: &StringRecord, line: usize) -> Result<Unit> {
        let extra = row.iter().skip(self.header.width).any(|cell| !cell.is_empty());
        ensure!(!extra, "it has {} cells, and the header has {}", row.len(), self.header.width);
        let cell = |column: usize| {
            let cell =
                row.get(self.header.places[column]).map(clean).filter(|cell| !cell.is_empty());
            cell.with_context(|| format!("`{}` is missing", COLUMNS[column]))
        };
        let number = |column: usize| {
            let text = cell(column)?;
            self.number(text).with_context(|| {
                format!("`{}` must be a finite number, not `{text}`", COLUMNS[column])
            })
        };
        let id = cell(0)?;
        // A spreadsheet may give a whole number decimals.
        let whole = id
            .split_once(['.', ','])
            .filter(|(_, decimals)| matches!(*decimals, "0" | "00"))
            .map_or(id, |it| it.0);
        let id = whole
            .parse()
            .ok()
            .with_context(|| format!("`id` must be a whole number of 0 or more, not `{id}`"))?;
        let position = [number(2)? as f32, number(3)? as f32, number(4)? as f32];
        let mut state = EntityState::npc(position).with_facing(facing(number(5)?));
        state.placement()?;

        let (team, next) = (cell(1)?.to_lowercase(), Team(self.teams.len() as u32));
        state.team = (team != "neutral").then(|| *self.teams.entry(team).or_insert(next));
        match self.lines_by_id.insert(id, line) {
            Some(first) => bail!("the id {id} is already on line {first}"),
            None => Ok((id, state)),
        }
    }

    /// Spreadsheets that separate with semicolons write decimal commas. Elsewhere a comma could
    /// as well group thousands, and is refused.
    fn number(&self, text: &str) -> Option<f64> {
        let text = if self.header.separator == b';' { text.replace(',', ".") } else { text.into() };
        text.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
    }
}

fn records(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
}

/// The reader leaves the quotes on a cell that has padding before them.
fn clean(cell: &str) -> &str {
    cell.trim_matches('"').trim()
}

fn facing(heading: f64) -> [f32; 3] {
    let (sin, cos) = heading.to_radians().sin_cos();
    [cos as f32, sin as f32, 0.0]
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "id,team,x,y,z,heading\n7,red,1.5,-2,0,0\n0,neutral,3,4,5,0\n";

    #[test]
    fn a_spreadsheets_spelling_gives_the_same_layout() {
        let expected = [
            (7, EntityState::npc([1.5, -2.0, 0.0]).with_team(Team(0))),
            (0, EntityState::npc([3.0, 4.0, 5.0])),
        ];
        for text in [
            PLAIN,
            "sep=;\nID;Team;X;Y;Z;Heading\n7;Red;1,5;-2;0;0\n;;;;;\n0;NEUTRAL;3;4;5;0",
            "My map\n\n heading , note, z,y,x, \"team\",id\n\n0,\"a, b\",0,−2, 1.5 ,red,7.0\n  \n0,,5,4,3,neutral,0,,\n",
            &PLAIN.replace(',', "\t"),
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        for (row, message) in [
            ("7,red,0,0,0,0", "line 6: the id 7 is already on line 2"),
            ("1,red,NaN,0,0,0", "line 6: `x` must be a finite number, not `NaN`"),
            ("1,red,0,0,2e9,0", "line 6: a coordinate must be from -1e9 to 1e9, not 2000000000"),
            ("1,red,0,0,0", "line 6: `heading` is missing"),
            ("1,,0,0,0,0", "line 6: `team` is missing"),
            ("1,red,1,5,0,0,0", "line 6: it has 7 cells, and the header has 6"),
            ("-1,red,0,0,0,0", "line 6: `id` must be a whole number of 0 or more, not `-1`"),
        ] {
            assert_eq!(
                format!("{:#}", parse(&format!("{PLAIN}\n\n{row}\n")).unwrap_err()),
                message
            );
        }
        assert_eq!(
            parse("id,team,x,y\n").unwrap_err().to_string(),
            "line 1: the header lacks `z`, `heading`"
        );
    }
}
