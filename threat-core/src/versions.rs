//! Writing the present version of a snapshot, and reading every version.

use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::snapshot::{Saved, SavedRedirect, SavedTable, ThreatSnapshot};

#[derive(Deserialize)]
enum Version<Id> {
    V1(First<Id>),
    V2(Saved<Id>),
}

/// It is released, so never edit it.
#[derive(Deserialize)]
#[serde(rename = "Saved", deny_unknown_fields)]
struct First<Id> {
    clock: u64,
    since_sweep: u64,
    tables: Vec<SavedTable<Id>>,
    multipliers: Vec<(Id, u64)>,
    redirects: Vec<SavedRedirect<Id>>,
}

impl<Id> First<Id> {
    fn upgrade(self) -> Saved<Id> {
        let Self { clock, since_sweep, tables, multipliers, redirects } = self;
        Saved {
            clock,
            since_sweep,
            tables,
            multipliers,
            redirects,
            unseen: Vec::new(),
            last_sighted: None,
        }
    }
}

impl<Id> Serialize for ThreatSnapshot<Id>
where
    Id: Serialize,
{
    fn serialize<__S>(&self, to: __S) -> Result<__S::Ok, __S::Error>
    where
        __S: Serializer,
    {
        to.serialize_newtype_variant("Version", 1, "V2", &self.0)
    }
}

impl<'de, Id> Deserialize<'de> for ThreatSnapshot<Id>
where
    Id: Deserialize<'de>,
{
    fn deserialize<__D>(from: __D) -> Result<Self, __D::Error>
    where
        __D: Deserializer<'de>,
    {
        Ok(Self(match Version::deserialize(from)? {
            Version::V1(first) => first.upgrade(),
            Version::V2(saved) => saved,
        }))
    }
}
