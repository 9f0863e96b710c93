//! Queries, which list possible targets and change nothing.

mod candidates;
mod chain;
mod error;
mod provider;
mod request;
mod scored;
mod spatial;

pub use self::{
    candidates::{Candidate, Candidates, Diagnostics},
    error::QueryError,
    provider::{ProviderAnswer, ProviderCall, ProviderQuery, Providers, TargetProvider},
    request::Query,
    spatial::QueryService,
};
