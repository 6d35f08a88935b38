//! Writes the simulated data of the small experiments: `cargo run --release --example simulate`.
//! No row describes a real person.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use jiff::ToSpan;
use jiff::civil::date;
use prespec::kernels::{Random, Seed, exp, expit, ln};
use rand::RngExt;

struct Dice(Random);

impl Dice {
    fn new(table: &str) -> Self {
        Self(Seed(2027).derive(table, 0).random())
    }

    fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.uniform() < probability
    }

    fn normal(&mut self, mean: f64, spread: f64) -> f64 {
        let radius = (-2.0 * ln(1.0 - self.uniform())).sqrt();
        mean + spread * radius * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    fn exponential(&mut self, rate: f64) -> f64 {
        -ln(1.0 - self.uniform()) / rate
    }

    /// The cell, or an empty one with this probability.
    fn blank(&mut self, probability: f64, cell: String) -> String {
        if self.chance(probability) { String::new() } else { cell }
    }
}

type Table = Result<String, std::fmt::Error>;

/// Three waves of a stratified cluster sample that oversamples the old.
fn survey() -> Table {
    let mut dice = Dice::new("survey");
    let mut table =
        "id,origin,wave,stratum,cluster,weight,age,sex,bmi,waist,smoking,family_history,hdl,hba1c,diagnosed\n"
            .to_owned();
    let areas: Vec<f64> = (0..120).map(|_| dice.normal(0.0, 0.15)).collect();
    for id in 0..6000 {
        let (area, age) = (id / 50, (18.0 + 67.0 * dice.uniform()).floor());
        let weight = (if age >= 60.0 { 900.0 } else { 1600.0 }) * exp(dice.normal(0.0, 0.3));
        let (male, family_history) = (dice.chance(0.49), dice.chance(0.3));
        let bmi = exp(dice.normal(3.3, 0.17));
        let waist = dice.normal(28.0 + 2.3 * bmi + 6.0 * f64::from(male) + 0.08 * age, 6.0);
        let hdl = exp(dice.normal(0.85 - 0.005 * waist - 0.12 * f64::from(male), 0.22));
        let smoking = 1 + u8::from(dice.chance(0.45)) * (1 + u8::from(dice.chance(0.4)));
        let logit = -1.9
            + 0.05 * (age.min(68.0) - 50.0)
            + 0.04 * (waist - 98.0)
            + 0.8 * f64::from(family_history)
            + 0.2 * f64::from(smoking == 3)
            - 1.3 * (hdl - 1.35);
        let diabetes = dice.chance(expit(logit + areas[area]));
        let diagnosed = diabetes && dice.chance(0.7);
        let hba1c = match (diabetes, diagnosed) {
            (false, _) => dice.normal(5.4, 0.35).min(6.4),
            (true, false) => 6.5 + dice.exponential(1.2),
            (true, true) => dice.normal(7.2, 0.9),
        };
        let smoking = if dice.chance(0.01) { 9 } else { smoking };
        writeln!(
            table,
            "{},simulated,{},{},{},{weight:.0},{age},{},{},{},{smoking},{},{},{},{}",
            id + 1,
            area / 40 + 1,
            area / 2 + 1,
            area % 2 + 1,
            if male { "male" } else { "female" },
            dice.blank(0.02, format!("{bmi:.1}")),
            dice.blank(0.04, format!("{waist:.1}")),
            u8::from(family_history),
            dice.blank(0.05, format!("{hdl:.2}")),
            dice.blank(0.02, format!("{hba1c:.1}")),
            u8::from(diagnosed),
        )?;
    }
    Ok(table)
}

/// Admissions to eight hospitals, some patients more than once, with a long table of laboratory results.
fn registry() -> Result<[String; 3], std::fmt::Error> {
    let mut dice = Dice::new("registry");
    let mut hospitals = "hospital,origin,teaching\n".to_owned();
    let mut admissions = "admission,origin,patient,hospital,born,admitted,sex,emergency,systolic,died\n".to_owned();
    let mut results = "admission,origin,taken,creatinine\n".to_owned();
    let levels: Vec<(char, f64)> = ('A'..='H').map(|name| (name, dice.normal(0.0, 0.25))).collect();
    for (position, (name, _)) in levels.iter().enumerate() {
        writeln!(hospitals, "{name},simulated,{}", if position % 2 == 0 { "yes" } else { "no" })?;
    }
    let mut admission = 0;
    for patient in 1..=2400 {
        let (hospital, level) = levels[patient % levels.len()];
        let (age, male, kidney) = (dice.normal(68.0, 12.0).clamp(18.0, 98.0), dice.chance(0.55), dice.normal(0.0, 0.3));
        let mut admitted = date(2020, 1, 1) + ((1000.0 * dice.uniform()) as i32).days();
        let born = admitted - ((age * 365.25) as i32).days();
        loop {
            admission += 1;
            let (emergency, systolic) = (dice.chance(0.6), dice.normal(130.0, 22.0));
            let creatinine = exp(4.4 + 0.006 * (age - 68.0) + kidney + dice.normal(0.0, 0.15));
            for day in [-20, 0, 2] {
                if dice.chance(0.7) {
                    let value = creatinine * exp(dice.normal(0.0, 0.06));
                    writeln!(results, "{admission},simulated,{},{value:.0}", admitted + day.days())?;
                }
            }
            let logit = -2.9
                + level
                + 0.045 * (age - 68.0)
                + 0.7 * f64::from(emergency)
                + 0.035 * (125.0 - systolic).max(0.0)
                + 1.4 * (ln(creatinine) - 4.4);
            let died = dice.chance(expit(logit));
            let systolic = dice.blank(if emergency { 0.05 } else { 0.15 }, format!("{systolic:.0}"));
            let (sex, emergency) = (if male { "male" } else { "female" }, u8::from(emergency));
            writeln!(
                admissions,
                "{admission},simulated,{patient},{hospital},{born},{admitted},{sex},{emergency},{systolic},{}",
                u8::from(died)
            )?;
            if died || dice.chance(0.7) {
                break;
            }
            admitted += (60 + (300.0 * dice.uniform()) as i32).days();
        }
    }
    Ok([hospitals, admissions, results])
}

/// Two regions followed for a fracture, where death competes and follow-up ends at random.
fn follow_up() -> Table {
    let mut dice = Dice::new("follow-up");
    let mut table = "id,origin,region,age,sex,bone_density,earlier_fracture,years,status\n".to_owned();
    for id in 1..=4000 {
        let (age, female, earlier) = ((55.0 + 35.0 * dice.uniform()).floor(), dice.chance(0.65), dice.chance(0.2));
        let density = dice.normal(-1.0 - 0.025 * (age - 70.0) - 0.4 * f64::from(female), 0.9);
        let fracture = dice.exponential(0.012 * exp(0.035 * (age - 70.0) - 0.5 * density + 0.6 * f64::from(earlier)));
        let death = dice.exponential(0.025 * exp(0.09 * (age - 70.0) - 0.3 * f64::from(female)));
        let years = fracture.min(death).min(2.0 + 10.0 * dice.uniform());
        let status = if years == fracture {
            "fracture"
        } else if years == death {
            "death"
        } else {
            "censored"
        };
        let (region, sex) = (if id <= 2500 { "north" } else { "south" }, if female { "female" } else { "male" });
        writeln!(
            table,
            "{id},simulated,{region},{age},{sex},{density:.1},{},{:.3},{status}",
            u8::from(earlier),
            years.max(0.001)
        )?;
    }
    Ok(table)
}

fn files() -> Result<Vec<(PathBuf, String)>, std::fmt::Error> {
    let [hospitals, admissions, results] = registry()?;
    let tables = [
        ("demo/simulated_survey.csv", survey()?),
        ("registry/simulated_hospitals.csv", hospitals),
        ("registry/simulated_admissions.csv", admissions),
        ("registry/simulated_laboratory.csv", results),
        ("follow_up/simulated_cohort.csv", follow_up()?),
    ];
    Ok(tables.map(|(name, table)| (Path::new(env!("CARGO_MANIFEST_DIR")).join("experiments").join(name), table)).into())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (path, table) in files()? {
        std::fs::write(path, table)?;
    }
    Ok(())
}

#[test]
fn the_stored_files_are_the_generated_ones() {
    for (path, table) in files().unwrap() {
        assert!(std::fs::read_to_string(&path).unwrap().lines().eq(table.lines()), "{} differs", path.display());
    }
}
