//! Cox regression, which predicts the cumulative incidence at the horizon.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::logistic::{PENALTY, check_width, options};
use crate::kernels::{Matrix, dispatch, exp, exp_slice, inlined, ln};
use crate::learn::{Demand, Error, Fitted, Learner, Result, Training, Traits};
use crate::schema::{Declaration, Settings};
use crate::stats::regression::{Equation, cox, log_hazards};
use crate::stats::{Outcome, Status};

/// Longer lists of steps are merged into about this many.
const STEPS: usize = 2000;

pub struct Cox {
    c: Option<f64>,
}

impl Learner for Cox {
    type Model = Hazards;

    const DECLARATION: Declaration =
        Declaration { name: "cox", summary: "Cox regression with Efron's rule for ties", settings: &[PENALTY] };

    fn new(settings: &Settings) -> Self {
        Self { c: settings.optional_number("c") }
    }

    fn traits(&self) -> Traits {
        Traits { time_to_event: true, drops_first_level: self.c.is_none(), ..Traits::USUAL }
    }

    fn demand(&self, rows: f64, columns: f64) -> Demand {
        Demand::time(rows * columns * (30.0 + columns / 10.0))
    }

    fn fit(&self, data: &Training) -> Result<Hazards> {
        check_width("cox", data.x)?;
        let Outcome::TimeToEvent { time, status, .. } = data.outcome else { return Err(Error::WrongOutcome("cox")) };
        if data.outcome.short_follow_up(data.weight).is_some() {
            let reason = "none of the rows that it learns from here is followed to the horizon, so the risk there is \
                unknown; shorten `horizon` until more rows reach it";
            return Err(Error::Unfit { learner: "cox", reason: reason.to_owned() });
        }
        let ended: Vec<bool> = status.iter().map(|&status| status != Status::Censored).collect();
        let cause = |cause: Status| {
            let event: Vec<bool> = status.iter().map(|&status| status == cause).collect();
            let fit = cox(data.x, time, &event, data.weight, &options(self.c, 0.0));
            let steps = log_hazards(time, &ended, &event, data.weight, &fit.linear_predictor(data.x));
            let greatest = steps.iter().copied().fold(f64::MIN, f64::max);
            let intercept = greatest + ln(steps.iter().map(|step| exp(step - greatest)).sum());
            let shares: Vec<_> = steps.iter().map(|step| exp(step - intercept)).collect();
            (Equation { intercept, ..fit }, shares)
        };
        let (event, event_shares) = cause(Status::Event);
        let competing = status.contains(&Status::Competing).then(|| {
            let (equation, shares) = cause(Status::Competing);
            Competing { equation, steps: shortened(interleaved(&event_shares, &shares)) }
        });
        Ok(Hazards { event, competing })
    }
}

/// Both causes' shares at each time. A run of times with one cause is one step, which changes no incidence.
fn interleaved(event: &[f64], competing: &[f64]) -> Vec<[f64; 2]> {
    let steps: Vec<_> = event.iter().zip(competing).map(|(&event, &competing)| [event, competing]).collect();
    let same_cause = |a: &[f64; 2], b: &[f64; 2]| (0..2).any(|cause| a[cause] == 0.0 && b[cause] == 0.0);
    steps.chunk_by(same_cause).map(|run| total(run.iter().copied())).collect()
}

fn total(steps: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    steps.fold([0.0; 2], |total, step| [total[0] + step[0], total[1] + step[1]])
}

/// Keeps prediction linear in the rows. A run of small steps becomes three, with the competing
/// hazard placed so that the incidence is unchanged up to the cube of the run's hazard.
fn shortened(steps: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if steps.len() <= STEPS {
        return steps;
    }
    let mut size = 0.0;
    let same_run = |last: &[f64; 2], next: &[f64; 2]| {
        size += last[0] + last[1];
        let fits = size + next[0] + next[1] <= 6.0 / STEPS as f64;
        size *= f64::from(fits);
        fits
    };
    let merge = |run: &[[f64; 2]]| {
        let (mut event, mut competing, mut overlap) = (0.0, 0.0, 0.0);
        for step in run {
            overlap += step[0] * (competing + step[1] / 2.0);
            (event, competing) = (event + step[0], competing + step[1]);
        }
        let late = (overlap / competing).min(event);
        if run.len() <= 3 { run.to_vec() } else { vec![[event - late, 0.0], [0.0, competing], [late, 0.0]] }
    };
    steps.chunk_by(same_run).flat_map(merge).collect()
}

/// Each equation gives the log of a row's cumulative hazard at the horizon.
#[derive(Serialize, Deserialize)]
pub struct Hazards {
    event: Equation,
    competing: Option<Competing>,
}

#[derive(Serialize, Deserialize)]
struct Competing {
    equation: Equation,
    /// In order of time, the shares of the event's and the competing cumulative hazard.
    steps: Vec<[f64; 2]>,
}

fn hazards(equation: &Equation, x: &Matrix) -> Vec<f64> {
    let mut hazards = equation.linear_predictor(x);
    hazards.iter_mut().for_each(|log| *log = log.clamp(-300.0, 300.0));
    exp_slice(&mut hazards);
    hazards
}

impl Fitted for Hazards {
    fn scores(&self, x: &Matrix) -> Vec<f64> {
        const BLOCK: usize = 256;
        let event = hazards(&self.event, x);
        let Some(Competing { equation, steps }) = &self.competing else {
            return event.iter().map(|hazard| -libm::expm1(-hazard)).collect();
        };
        let (competing, mut incidence) = (hazards(equation, x), vec![0.0; x.rows()]);
        let blocks = incidence.par_chunks_mut(BLOCK).zip(event.par_chunks(BLOCK).zip(competing.par_chunks(BLOCK)));
        blocks.for_each(|(incidence, (event, competing))| {
            let mut free = [1.0; BLOCK];
            dispatch!(|_| for step in steps {
                for ((incidence, free), (event, competing)) in
                    incidence.iter_mut().zip(&mut free).zip(event.iter().zip(competing))
                {
                    let (own, both) = (event * step[0], event * step[0] + competing * step[1]);
                    let leaving = *free * (1.0 - inlined::exp(-both));
                    *incidence = (*incidence + leaving * own / both.max(f64::MIN_POSITIVE)).min(1.0);
                    *free -= leaving;
                }
            })
        });
        incidence
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.event.is_sound(columns)
            && self.competing.as_ref().is_none_or(|Competing { equation, steps }| {
                equation.is_sound(columns)
                    && steps.len() <= 4 * STEPS
                    && steps.as_flattened().iter().all(|share| (0.0..2.0).contains(share))
            })
    }

    fn equation(&self) -> Option<Equation> {
        Some(self.event.clone())
    }

    fn competing_equation(&self) -> Option<Equation> {
        self.competing.as_ref().map(|competing| competing.equation.clone())
    }
}
