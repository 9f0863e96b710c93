//! What the values of a config file look like. Errors list keys from this, and the host makes its schema of it.

/// What a config file may have as a value.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// `true` or `false`.
    Switch,
    /// Any number.
    Number,
    /// A time, in seconds.
    Seconds,
    /// A whole number from 0 to this.
    Count(u64),
    /// Any text, such as a name.
    Text,
    /// One of these words.
    Words(&'static [&'static str]),
    /// One of the words, or a table with one of the keys.
    WordsOrKey(&'static [&'static str], &'static [(&'static str, Shape)]),
    /// Three numbers.
    Point,
    /// A list of these.
    List(&'static Shape),
    /// This, or none.
    Optional(&'static Shape),
    /// One of these for each of the game's names.
    Named(&'static Shape),
    /// A table with fixed keys.
    Table {
        /// The name of its type.
        name: &'static str,
        /// Its keys.
        keys: &'static [Key],
        /// Whether it must have them all. Otherwise each has a default.
        needs_all: bool,
    },
}

/// One key of a table.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// Its name.
    pub name: &'static str,
    /// That name in PascalCase.
    pub alias: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// What its value looks like.
    pub shape: Shape,
}
