//! The planner's tuned numbers. `cargo xtask arena lifelong --set GROUP.NAME=VALUE` tries other values.

gridwright_base::params! {
    guidance {
        ROUNDS: usize = 200;
        GOALS_A_ROUND: usize = 12;
        FIRST_RATE: f32 = 0.135;
        LAST_RATE: f32 = 0.015;
        NOISE: f32 = 0.1;
        ONCOMING: f32 = 5.0;
        LOAD: f32 = 2.0;
        LINEAR: f32 = 0.0;
        CROSSING: f32 = 0.0;
        STAND: f32 = 1.0;
        STANDING_BY_LOAD: f32 = 0.8;
    }
    admission {
        PERIOD: usize = 4;
        RENEWAL: usize = 2;
        DEPTH: usize = 100;
        FLOW: f32 = 0.5;
        LONGEST_QUEUE: f32 = 100.0;
    }
    router {
        MARGIN: usize = 3;
    }
    negotiation {
        FIRST_HORIZON: f32 = 9.0;
        LEAST_HORIZON: f32 = 4.0;
        MOST_HORIZON: f32 = 20.0;
        HORIZON_GAIN: f32 = 0.0;
        AIMED_PRESSURE: f32 = 1.0;
        FIRST_PRESSURE: f32 = 1.5;
        LEAST_PRESSURE: f32 = 0.5;
        MOST_PRESSURE: f32 = 3.0;
        GAIN: f32 = 0.05;
        TANGLED_SHARE: f32 = 0.03;
        NEAR_SHARE: f32 = 0.5;
        FAR_PRICE: f32 = 0.4;
        NEAR_PRICE: f32 = 3.0;
        BUMP: f32 = 0.08;
        SETTLING_BUMP: f32 = 0.3;
        SETTLING_SHARE: f64 = 0.08;
        FIRM: usize = 1;
        VACANT_HISTORY_KEPT: f32 = 0.98;
        TAKEN_HISTORY_KEPT: f32 = 1.0;
        REROUTING_CHANCE: f64 = 0.07;
        MOST_ROUNDS: usize = 300;
        ALL_FIRST: usize = 1;
        SHUFFLED: usize = 256;
    }
    priority {
        AGEING: f32 = 0.01;
        PATIENCE: f32 = 4.0;
        HEAVIEST: f32 = 3.0;
        AIMLESS: f32 = 0.3;
        NEAR: f32 = 0.0;
        LEAVING: f32 = 3.0;
    }
    planner {
        PREPARATION_STEPS: u32 = 200;
        TABLES_SHARE: f64 = 0.5;
        GUIDANCE_SHARE: f64 = 0.5;
    }
}
