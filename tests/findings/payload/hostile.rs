//! Bodies that are made to crash the walkers, to stall them, or to hide a program from them.

use robotscope::limits::DEFAULT_MAX_SIZE;
use robotscope::payload::{self, Inventory, Kind};
use robotscope::span::Span;

use super::findings::findings;
use super::make::{self, every_format, tiny};
use super::{RULES, find};

fn caps(inventory: &Inventory) -> Vec<&str> {
    inventory.truncated.iter().map(|cap| cap.what.as_str()).collect()
}

fn has_program(inventory: &Inventory) -> bool {
    inventory.all().any(|payload| payload.format.kind == Kind::Program)
}

fn mutate(rng: &mut fastrand::Rng, file: &mut Vec<u8>) {
    // Headers are where the sizes are.
    let reach = if rng.bool() { file.len().min(96) } else { file.len() };
    let at = rng.usize(..=reach);
    let end = file.len().min(at + rng.usize(1..=8));
    match rng.u8(..7) {
        0 => file[at..end].fill(0),
        1 => file[at..end].fill(0xff),
        2 => file.truncate(at),
        3 => drop(file.drain(at..end)),
        4 => drop(file.splice(at..at, RULES.iter().copied())),
        5 => file.extend_from_within(..at),
        _ => file[at..end].iter_mut().take(1).for_each(|byte| *byte = rng.u8(..)),
    }
}

#[test]
fn mutated_files_give_sound_spans() {
    let rounds = std::env::var("ROBOTSCOPE_MUTANTS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for (_, file) in every_format() {
        for _ in 0..rounds {
            let mut mutant = file.clone();
            for _ in 0..rng.u8(1..=4) {
                mutate(&mut rng, &mut mutant);
            }
            find(&mutant);
            let whole = Span::at(0, mutant.len());
            assert!(
                findings(&mutant).iter().filter_map(|it| it.span).all(|span| whole.covers(span))
            );
        }
    }
}

#[test]
fn nesting_stops_at_four() {
    let nest = |depth| (0..depth).fold(tiny("png"), |inner, _| make::gzip(&inner));
    assert_eq!((find(&nest(3)).all().count(), caps(&find(&nest(3)))), (4, vec![]));
    assert_eq!((find(&nest(9)).all().count(), caps(&find(&nest(9)))), (4, vec!["nested payloads"]));
}

#[test]
fn a_bomb_is_cut_at_the_limit_and_hides_nothing() {
    let body = [make::gzip(&vec![0; 1 << 20]), b"\n".to_vec(), make::gzip(&tiny("elf"))].concat();
    let found = payload::find(&body, 100_000);
    assert_eq!(found.payloads[0].content().unwrap().len(), 100_000);
    assert_eq!((caps(&found), has_program(&found)), (vec!["compressed streams"], true));
}

#[test]
fn a_flood_of_files_does_not_hide_a_program() {
    let found = find(&[tiny("png").repeat(1500), tiny("elf")].concat());
    assert_eq!((found.payloads.len(), caps(&found)), (1001, vec!["payloads"]));
    assert!(has_program(&found));
}

#[test]
fn a_flood_of_chunks_does_not_hide_a_program() {
    let chunks =
        [make::riff_chunk("JUNK", b"").repeat(9000), make::riff_chunk("JUNK", &tiny("elf"))];
    let found = find(&make::wav(&chunks.concat(), b""));
    assert_eq!((caps(&found), has_program(&found)), (vec!["payload chunks"], true));
    assert!(found.payloads[0].complete);
}

#[test]
fn a_flood_of_candidates_does_not_hide_a_program() {
    let found = find(&[b"%PDF-1.4\n1 0 obj\n".repeat(3000), tiny("elf")].concat());
    assert_eq!((caps(&found), has_program(&found)), (vec!["payload candidates"], true));
}

/// A quadratic walker would need hours for any of these.
#[test]
#[ignore = "scans gigabytes, which needs a release build"]
fn a_flood_of_the_start_of_any_file_does_not_hide_a_program() {
    let size = std::env::var("ROBOTSCOPE_FLOOD_MIB").map_or(2, |mib| mib.parse().unwrap()) << 20;
    for (format, file) in every_format() {
        for len in [2, 4, 12, 20, 40, 64, 300, file.len() - 1] {
            let unit = &file[..len.min(file.len())];
            let found = find(&[unit.repeat(size / unit.len()), vec![0; 600], tiny("elf")].concat());
            assert!(has_program(&found), "{len} bytes of {format}");
        }
    }
}

#[test]
#[ignore = "needs a release build"]
fn the_largest_body_of_noise_holds_nothing() {
    for seed in 0..8 {
        let found = find(&make::noise(DEFAULT_MAX_SIZE, seed));
        assert!(found.payloads.is_empty() && found.truncated.is_empty(), "{found:?}");
    }
}
