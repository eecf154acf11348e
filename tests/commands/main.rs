//! The commands, their inputs and their output.

#[path = "../common/mod.rs"]
mod common;

mod all_clear;
mod archives;
mod basics;
mod browser;
mod bulk;
mod ci;
mod command_cases;
mod decompress;
mod diff;
mod docs;
mod evidence;
mod fetching;
mod fix;
mod gates;
mod history;
mod html;
mod imports;
mod incomplete;
mod layers;
mod lessons;
mod lists;
mod live;
mod logs;
mod network;
mod output;
mod overrides;
mod packages;
mod real_archives;
#[cfg(unix)]
mod recipe;
mod released;
mod repair_corpus;
mod responses;
mod sarif;
mod secrets;
mod serve;
mod server;
mod signatures;
mod views;
mod worst_cases;
