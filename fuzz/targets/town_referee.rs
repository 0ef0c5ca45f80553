//! The readers of town plans and of lists of numbers, the referee, the replay and the checker.
//!
//! The files are a game; a plan; and the jury's answer, claimed scores, thresholds or a table of points.

#![no_main]

use gridwright::town::{Game, Options, Points, read_plan, write_plan};
use gridwright_base::text::Reader;
use gridwright_fuzz::{brief, files, input, test, written};
use gridwright_judge::town as judge;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [game, plan, extra] = files(data);
    judge::check(test(files(data)), Default::default(), 10.0);
    let _ = judge::Thresholds::read(Reader::new(extra));
    let points: Points = String::from_utf8_lossy(extra).parse().unwrap_or_default();
    let plan = read_plan(input(plan)).unwrap_or_default();
    assert_eq!(read_plan(input(&written(|out| write_plan(out, &plan)))).unwrap(), plan);
    if let Ok(game) = gridwright_town::format::read_game(Reader::new(game))
        && let Ok(claims) = judge::read_claims(Reader::new(extra), &game, &plan)
    {
        let evidence = judge::Evidence { game: &game, plan: &plan, claims: &claims };
        if let Some(mut departure) = evidence.first_departure() {
            departure.explain(&[evidence]);
        }
    }

    let Ok(game) = Game::read(input(game)) else { return };
    let game = game.with_points(points);
    game.replay_html(&plan, None, "fuzz");
    if let Ok(score) = game.check(&plan) {
        assert!(game.solve(&Options::new(), &brief()).bound().is_some_and(|bound| bound >= score));
    }
});
