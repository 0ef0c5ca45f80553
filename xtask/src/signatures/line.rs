//! What is recorded of a run.

use gridwright_base::Outcome;

/// One run as a line. `numbers` spells out its plan.
pub(super) fn line<Plan>(
    case: &str,
    algorithm: &str,
    outcome: &Outcome<Plan>,
    numbers: impl Iterator<Item = u16>,
) -> String {
    // FNV-1a, since the standard library's hashes may change between versions.
    let plan =
        numbers.fold(0x811c_9dc5_u32, |hash, number| (hash ^ u32::from(number)).wrapping_mul(0x0100_0193));
    let value = outcome.value.map_or("none".into(), |value| value.to_string());
    let Outcome { bound, nodes, algorithm: finder, .. } = outcome;
    format!("{case} {algorithm}: value {value} by {finder}, bound {bound}, nodes {nodes}, plan {plan:08x}")
}
