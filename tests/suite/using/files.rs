//! The model file as a stored format.

use std::fs;

use prespec::kernels::Seed;
use prespec::learn::{Feature, Frame, learners};
use prespec::tasks::ModelFile;
use prespec::tasks::model_file::ModelFileError;
use rand::RngExt;

use super::*;

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(&format!("version_1/all.{name}.model"))).unwrap()
}

/// If this fails, the format has changed. Give it a new version and keep reading these files; never write them again.
#[test]
fn files_of_version_1_still_give_their_predictions() {
    let models = by_model(&text("version_1/predictions.csv"));
    for learner in learners::declarations() {
        assert!(models.contains_key(learner.name), "no committed file pins `{}`", learner.name);
    }
    for (name, expected) in models {
        let output = with_model(&name, "").succeed("predict m.model rows.csv").stdout;
        assert_agree(&name, &probabilities(&output, "patient"), &expected, 1e-6);
    }
}

#[test]
fn a_file_is_written_as_it_was_in_version_1() {
    // Loading drops the predictors that selection left out.
    for name in by_model(&text("version_1/predictions.csv")).keys().filter(|name| *name != "selected") {
        assert!(ModelFile::from_bytes(&bytes(name)).unwrap().to_bytes() == bytes(name), "{name}");
    }
}

#[test]
fn any_changed_or_lost_byte_is_noticed() {
    let whole = bytes("logistic");
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        assert!(ModelFile::from_bytes(&changed).is_err() && ModelFile::from_bytes(&whole[..place]).is_err(), "{place}");
    }
    let project = with_model("logistic", "").file("longer.model", [&whole[..], b"\n"].concat());
    project.refuse("predict longer.model rows.csv", "damaged");
    project.refuse("predict rows.csv m.model", "not a model file");
    project.write("later.model", [b"prespec model 2", &whole[15..]].concat());
    project.refuse("calculator later.model", "version 2");
}

#[test]
fn damage_under_a_right_checksum_is_refused_or_scored() {
    let (mut random, mut opened) = (Seed(1).random(), 0);
    for name in by_model(&text("version_1/predictions.csv")).keys() {
        let whole = bytes(name);
        for _ in 0..1000 {
            let mut body = ModelFile::unseal(&whole).unwrap().to_vec();
            for _ in 0..random.random_range(1..4u32) {
                let place = random.random_range(0..body.len() as u32) as usize;
                body[place] = [0, 1, 0x7f, 0xff, random.random()][random.random_range(0..5u32) as usize];
            }
            let Ok(file) = ModelFile::from_bytes(&ModelFile::seal(&body)) else { continue };
            let feature = |scale: &prespec::learn::Scale| Feature {
                values: vec![f64::NAN, if scale.levels() == Some(0) { f64::NAN } else { 0.0 }],
                scale: scale.clone(),
            };
            let frame = Frame { rows: 2, features: file.fit.encoder.scales.iter().map(feature).collect() };
            assert_eq!(file.predict(&frame).values.len(), 2);
            opened += 1;
        }
    }
    assert!(opened > 1000, "only {opened} files reached a prediction");
}

#[test]
fn nested_ensembles_do_not_overflow_the_stack() {
    let file = ModelFile::from_bytes(&bytes("easy_ensemble")).unwrap();
    let mut body = postcard::to_stdvec(&(&file.about, &file.fit.encoder)).unwrap();
    let ensemble = postcard::to_stdvec(&file.fit.models[0]).unwrap()[0];
    // A list of one model, which is an ensemble with the seed 0 and a list of one member, and so on.
    body.extend([1, ensemble, 0].repeat(1_000_000));
    assert_eq!(ModelFile::from_bytes(&ModelFile::seal(&body)).err(), Some(ModelFileError::Damaged));
}

#[test]
fn a_file_tells_nothing_of_test_rows_or_rare_texts() {
    let study = r#"
        dataset d { read "data.csv", id = id }
        variables { northern = town in ["Leeds"] }
        outcome ill { positive = y == 1 }
        split { test later = id >= 300 }
        scenario all = [x, northern]
        model plain = logistic()"#;
    let file = |test_town: &str, test_x: usize| {
        let row = |id: usize| match id {
            0 => "0,98765,Rareville,1\n".to_owned(),
            300.. => format!("{id},{},{test_town},{}\n", test_x + id, id % 2),
            _ => format!("{id},{},{},{}\n", id % 37, ["Leeds", "Bath", "Ely"][id % 3], id % 2),
        };
        let project =
            Project::new(study).file("data.csv", "id,x,town,y\n".to_owned() + &(0..400).map(row).collect::<String>());
        project.run("");
        assert!(project.succeed("predict out/models/all.plain.model").stdout.contains("x: a number, usually 1 to 35"));
        fs::read(project.path("out/models/all.plain.model")).unwrap()
    };
    let first = file("York", 0);
    assert!(first == file("Bath", 5000));
    let text = String::from_utf8_lossy(&first);
    assert!(text.contains("Bath") && !text.contains("Rareville"));
}
