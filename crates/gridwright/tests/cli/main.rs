//! The command, run as its users run it. One test program keeps the linking short.

#![cfg(unix)]

mod batch;
mod docs;
mod experiments;
mod formats;
mod ghosts;
mod improve;
mod judging;
mod keeper;
mod library;
mod lifelong;
mod mishaps;
mod objectives;
mod play;
mod release;
mod results;
mod support;
mod town;
mod view;
