//! Who attacks.

use darwin_body::Vector;
use darwin_field::frame::Field;

use super::Duty;
use super::report::TeamReport;

/// The metres to the ball, with `detour` more for each radian round it to face the opponents' end.
pub(super) fn effort(to_ball: Vector<Field>, detour: f32) -> f32 {
    to_ball.xy().norm() + detour * to_ball.y.atan2(to_ball.x).abs()
}

/// The least effort attacks, with `hysteresis` off for whoever does already. A tie goes to the lower
/// number, so robots with the same reports pick exactly one. If nobody claims the ball, all seek it.
pub(super) fn duty<'a>(
    own: &'a TeamReport,
    mates: impl Iterator<Item = &'a TeamReport>,
    hysteresis: f32,
) -> Duty {
    let bids = mates.chain([own]).filter_map(|report| {
        let claim = report.claim?;
        let head_start = if claim.is_attacking { hysteresis } else { 0.0 };
        Some((claim.effort - head_start, report.player.number))
    });
    match bids.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
        Some((_, attacker)) if attacker != own.player.number => Duty::Support,
        _ => Duty::Attack,
    }
}
