//! Adapters, databases, the resolver and the auditors' tools, through the library.

#![cfg(feature = "audit")]

mod advice;
mod audit;
mod check;
mod conformance;
mod identify;
mod loading;
mod properties;
mod random_databases;
mod reports;
mod semantics;
mod shared_reports;
mod support;
mod versions;
