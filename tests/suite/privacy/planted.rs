//! Seeded studies with small counts, ids and one person's extreme value planted in them.

use std::fmt::Write;

use prespec::kernels::{Seed, expit};
use rand::RngExt;

use crate::project::Project;

pub const ID: &str = "PT77X";
pub const RARE_SITE: &str = "Lighthouse";
pub const EXTREME: &str = "987.6";
pub const THRESHOLD: f64 = 0.2;

#[derive(Clone, Default)]
pub struct Person {
    pub is_minor: bool,
    pub is_linked: bool,
    pub has_left: bool,
    pub is_tested: bool,
    /// The variant leaves them out.
    pub is_odd: bool,
    pub site: &'static str,
    pub colour: Option<&'static str>,
    pub x: Option<f64>,
    pub device: bool,
    pub smokes: bool,
    pub risk: f64,
    pub ill: bool,
}

impl Person {
    pub fn is_eligible(&self) -> bool {
        !self.is_minor && self.is_linked && !self.has_left
    }

    pub fn level(&self, column: &str) -> &'static str {
        match column {
            "partition" => ["fit", "later"][usize::from(self.is_tested)],
            "site" => self.site,
            "colour" => self.colour.unwrap_or("missing"),
            "x" => self.x.map_or("missing", |_| "known"),
            "device" => ["0", "1"][usize::from(self.device)],
            "smokes" => ["false", "true"][usize::from(self.smokes)],
            _ => panic!("there is no column {column}"),
        }
    }
}

/// Each trait is common in some studies, and in the others a few people have it.
pub fn people(seed: u64) -> Vec<Person> {
    let mut random = Seed(seed).random();
    let rows = random.random_range(900..1500usize);
    let (shift, slope) = (random.random_range(-2.0..-0.5), random.random_range(1.0..3.0));
    let mut people: Vec<Person> = (0..rows)
        .map(|_| {
            let x: f64 = random.random_range(-1.5..1.5);
            let risk = (expit(shift + slope * x) * 1e6).round() / 1e6;
            Person {
                is_linked: true,
                is_tested: random.random_bool(0.45),
                site: ["north", "south", "west"][random.random_range(0..3usize)],
                colour: Some(["blue", "green", "red"][random.random_range(0..3usize)]),
                x: Some(x),
                ill: random.random_bool(risk),
                risk,
                ..Person::default()
            }
        })
        .collect();
    let traits: [fn(&mut Person); 9] = [
        |person| person.is_minor = true,
        |person| person.is_linked = false,
        |person| person.has_left = true,
        |person| person.is_odd = true,
        |person| person.colour = None,
        |person| person.x = None,
        |person| person.device = true,
        |person| person.smokes = true,
        |person| person.site = "east",
    ];
    for plant in traits {
        let count = if random.random_bool(0.5) { random.random_range(2..14) } else { random.random_range(40..130) };
        (0..count).for_each(|_| plant(&mut people[random.random_range(0..rows)]));
    }
    for (position, person) in people.iter_mut().filter(|person| person.is_eligible()).take(4).enumerate() {
        (person.site, person.is_tested) = (RARE_SITE, position % 2 == 0);
    }
    // Some studies have a test partition with a few cases.
    if seed % 5 == 4 {
        people.iter_mut().filter(|person| person.is_tested && person.ill).skip(6).for_each(|person| person.ill = false);
    }
    people
}

const STUDY: &str = r#"
dataset people { read "people.csv", id = id, join "register.csv" }
variables { smokes = tobacco == 1 }
cohort {
  exclude "minor" when minor == 1
  include "linked" when linked == 1
  exclude "left" when left == 1
}
outcome ill { positive = y == 1 }
split { test later = tested == 1 }
intervals = bootstrap(replicates = 20)
procedure { threshold = 0.2 }
scenario all = [x, device, smokes, colour, site]
model stated = risk(chance)
model plain = logistic(c = 1)
variant usual { cohort { exclude "odd" when odd == 1 } }
analysis by_site = characteristics(by = site)
analysis gaps = missingness()
analysis groups = subgroups(stated, by = [site, colour, smokes])
analysis equity = fairness(stated, by = [site, device])
analysis variants = refit(stated, under = [usual])
analysis bins = calibration(stated, width = 0.1)
analysis utility = decision_curve([stated])
analysis ratios = odds_ratios(all)
"#;

pub fn project(people: &[Person], lines: &str) -> Project {
    let mut table = "id,minor,left,tested,odd,site,colour,x,device,tobacco,chance,y\n".to_owned();
    let mut register = "id,linked\n".to_owned();
    let extreme = people.iter().position(|person| person.is_eligible() && person.is_tested && person.x.is_some());
    for (row, person) in people.iter().enumerate() {
        let Person { is_minor, has_left, is_tested, is_odd, site, device, smokes, risk, ill, .. } = *person;
        let [minor, left, tested, odd, device, smokes, ill] =
            [is_minor, has_left, is_tested, is_odd, device, smokes, ill].map(u8::from);
        let x = if Some(row) == extreme {
            EXTREME.to_owned()
        } else {
            person.x.map_or(String::new(), |x| format!("{x:.3}"))
        };
        let colour = person.colour.unwrap_or_default();
        writeln!(table, "{ID}{row},{minor},{left},{tested},{odd},{site},{colour},{x},{device},{smokes},{risk},{ill}")
            .unwrap();
        if person.is_linked {
            writeln!(register, "{ID}{row},1").unwrap();
        }
    }
    Project::new(&format!("{lines}\n{STUDY}")).file("people.csv", table).file("register.csv", register)
}
