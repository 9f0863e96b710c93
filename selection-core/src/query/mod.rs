//! Queries, which list possible targets and change nothing.

pub(crate) mod candidates;
pub(crate) mod chain;
pub(crate) mod error;
pub(crate) mod provider;
pub(crate) mod request;
pub(crate) mod scored;
pub(crate) mod spatial;
