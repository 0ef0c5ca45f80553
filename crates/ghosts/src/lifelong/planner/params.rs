//! The planner's tuned numbers. `cargo xtask arena lifelong --set GROUP.NAME=VALUE` tries other values.

gridwright_base::params! {
    planner {
        /// Preparing may take as much as so many steps,
        PREPARATION_STEPS: u32 = 200;
        /// of which the guidance gets this share. The tables of the first goals get the rest.
        GUIDANCE_SHARE: f64 = 0.5;
        /// The most of a step that goes to tables.
        TABLES_SHARE: f64 = 0.75;
    }
    guidance {
        /// With 0 rounds, every move costs the same.
        ROUNDS: usize = 200;
        GOALS_A_ROUND: usize = 12;
        /// The weight of a round in the average falls from the first to the last.
        FIRST_RATE: f32 = 0.15;
        LAST_RATE: f32 = 0.015;
        /// The most that chance adds to a move at first, in steps.
        NOISE: f32 = 0.1;
        /// What a move costs more for each robot a step that comes the other way, and what a full floor adds to that.
        ONCOMING: f32 = 1.5;
        ONCOMING_BY_DENSITY: f32 = 5.0;
        /// What it costs more on an empty floor for the square of the robots a step on the cell that it enters.
        LOAD: f32 = 1.6;
        /// How far the cost of standing follows the load, which makes robots wait off the lanes.
        STANDING_BY_LOAD: f32 = 0.8;
    }
    admission {
        /// A robot is held if this many older trips would still be before it when it came to some cell,
        LONGEST_QUEUE: f32 = 110.0;
        /// reckoning that so many pass the cell in a step.
        FLOW: f32 = 0.5;
        /// The steps of a way that are booked.
        BOOKED_STEPS: usize = 100;
        /// The steps between bookings, and the bookings between two searches for a robot's way.
        PERIOD: usize = 4;
        RENEWAL: usize = 2;
    }
    priority {
        /// The weight of a robot that leaves a dead end, and of one that makes way.
        LEAVING: f32 = 3.0;
        YIELDING: f32 = 0.15;
        /// The most steps that a move costs one that makes way, before that weight.
        DEAREST_YIELDING: u16 = 1;
        /// A robot is held this near to a cell that another needs to leave a dead end. With 0, nobody is.
        YIELDING_DISTANCE: u32 = 2;
        /// A robot insists on leaving after so many steps at least so many cells deep in a dead end,
        LEAVING_PATIENCE: u32 = 15;
        DEEP: usize = 4;
        /// unless more than this share of the floor is taken: then its push would upset the whole fleet.
        FULLEST: f32 = 0.45;
        /// Added to each cost to go before they are compared. A large number makes all weights equal.
        NEARNESS_STEPS: f32 = 8.0;
        /// A robot backs off after so many steps without progress, for at most so many.
        PATIENCE: u32 = 40;
        LONGEST_BACK_OFF: usize = 30;
        /// It then stands by for up to so many steps for each earlier time on its trip.
        STANDING_BY: usize = 200;
    }
    schedule {
        /// The price of a conflict at the horizon and in the next step, in steps, at a pressure of 1.
        FAR_PRICE: f32 = 0.4;
        NEAR_PRICE: f32 = 3.0;
        /// The pressure is steered so that this share of the robots has a conflict in the window's near half.
        CONFLICTED_SHARE: f32 = 0.015;
        PRESSURE_GAIN: f32 = 0.05;
        FIRST_PRESSURE: f32 = 1.5;
        LEAST_PRESSURE: f32 = 0.75;
        MOST_PRESSURE: f32 = 5.0;
        /// The horizon shrinks while the pressure is above this, and grows while it is below.
        AIMED_PRESSURE: f32 = 2.0;
        HORIZON_GAIN: f32 = 0.05;
        FIRST_HORIZON: f32 = 9.0;
        LEAST_HORIZON: f32 = 5.0;
    }
    negotiation {
        /// The share of its price that a conflict adds to the history,
        HISTORY_GAIN: f32 = 0.09;
        /// and the same while the next step alone is settled, which gets this share of the time.
        SETTLING_HISTORY_GAIN: f32 = 0.3;
        SETTLING_SHARE: f64 = 0.06;
        /// The share of the history that a round leaves, where nobody plans to be.
        VACANT_HISTORY_KEPT: f32 = 0.98;
        /// The share of the horizon's history with which the next horizon begins. Without it, two robots can plan
        /// for ever to pass through each other a little later.
        HISTORY_CARRIED: f32 = 0.5;
        /// The chance in a round that a robot without a conflict reroutes.
        REROUTING_CHANCE: f64 = 0.07;
        /// A step ends early after so many rounds.
        MOST_ROUNDS: usize = 300;
        /// The rows that a new path may use above and below the old one.
        MARGIN: usize = 2;
    }
}
