//! What several checks need to judge and word their findings. Nothing here adds a finding.

pub mod assets;
pub mod correction;
pub mod cut;
pub mod group_verdicts;
pub mod hidden;
pub mod hits;
pub mod hosts;
mod intrusion;
pub mod layers;
pub mod line_effect;
pub mod parsers;
pub mod payloads;
pub mod site;
pub mod symptoms;
