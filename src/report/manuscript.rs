//! The author's prose, which only the author can write.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::error::{Error, suggestion};

/// Each key of the manuscript file, with what it asks for.
#[rustfmt::skip]
pub(super) const KEYS: &[(&str, &str)] = &[
    ("authors", "The authors, in order."),
    ("affiliations", "Where the authors work."),
    ("correspondence", "Whom to write to."),
    ("keywords", "Words to index the paper by."),
    ("abstract_background", "The context and the motive, in brief."),
    ("abstract_objectives", "The aims, in brief."),
    ("abstract_data", "Where the data come from, in brief."),
    ("abstract_setting", "The setting, in brief."),
    ("abstract_conclusion", "What the results mean, in brief."),
    ("background", "The clinical problem, earlier models, and the reason for this study."),
    ("intended_use", "Whom the model is for, who will use it, and at what point in care."),
    ("inequalities", "Known differences in health between social or demographic groups."),
    ("objectives", "The aims of the study."),
    ("data_sources", "Where the data come from, why they were chosen, and whom they represent."),
    ("dates", "When recruitment began and ended, and when follow-up closed."),
    ("setting", "The kind of setting, and the number and places of the centres."),
    ("treatments", "Any treatments received, and how the analysis dealt with them."),
    ("data_quality", "The checks of data quality, and whether they differed between groups."),
    ("outcome_assessment", "How, when and why the outcome was measured, and whether alike in all groups."),
    ("outcome_assessors", "If the outcome needs judgement, the assessors' training and demographics."),
    ("outcome_blinding", "Whether the outcome was assessed blind to the predictors."),
    ("predictor_choice", "Why these predictors were candidates, and any earlier screening."),
    ("predictor_measurement", "How and when each predictor was measured, and whether blind."),
    ("predictor_assessors", "If a predictor needs judgement, the assessors' training and demographics."),
    ("sample_size", "How the size of the study came about, and why it is enough."),
    ("model_rationale", "Why these types of model were chosen."),
    ("imbalance_rationale", "Why the classes were rebalanced."),
    ("threshold_rationale", "Why the threshold was set in this way."),
    ("fairness", "What was done about fairness, and why."),
    ("data_differences", "How the evaluation data differ from the development data."),
    ("development_data", "The data on which each existing model was developed."),
    ("ethics", "The body that approved the study, and consent or its waiver."),
    ("interpretation", "What the results mean beside the aims and earlier work, fairness included."),
    ("limitations", "The study's weaknesses, and their effect on bias, precision and generalisability."),
    ("input_handling", "What to do in practice when an input is poor or absent."),
    ("user_expertise", "What users must do, and the skill that they need."),
    ("future_research", "The research that should follow."),
    ("funding", "Who paid for the study, and what part they played."),
    ("conflicts", "Every author's competing interests."),
    ("protocol", "Where to find the protocol, or that there is none."),
    ("registration", "The registry and number, or that the study is not registered."),
    ("data_availability", "How to get the data."),
    ("code_availability", "How to get the study file."),
    ("model_availability", "How to get the model, and the terms of its use."),
    ("public_involvement", "The part that patients or the public played, or that they played none."),
    ("contributions", "What each author did."),
    ("acknowledgements", "Thanks."),
    ("references", "The works cited."),
];

/// Markdown by key. A key with no text is absent.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Manuscript(IndexMap<String, String>);

impl Manuscript {
    pub fn parse(text: &str) -> Result<Self, Error> {
        // Text pasted from a word processor may have a no-break space after a key, which YAML takes for a letter.
        let spaced = |line: &str| match line.split_once(":\u{a0}") {
            Some((key, rest)) if asks(key).is_some() => format!("{key}: {rest}"),
            _ => line.to_owned(),
        };
        let text: &str = &text.split_inclusive('\n').map(spaced).collect::<String>();
        let entries =
            entries(text).map_err(|error| Error::Yaml(error.to_string().trim_start_matches("error: ").to_owned()))?;
        let mut prose = IndexMap::new();
        for (key, text) in entries {
            if asks(&key).is_none() {
                return Err(Error::UnknownKey { nearest: meant(&key), key });
            }
            if prose.insert(key.clone(), text).is_some() {
                return Err(Error::RepeatedKey(key));
            }
        }
        if let Some((index, lost)) = lost_to_comment(text, &prose) {
            return Err(Error::Yaml(format!("in line {}, YAML takes `{lost}` and the rest for a comment", index + 1)));
        }
        prose.retain(|_, text| !text.trim().is_empty());
        Ok(Self(prose))
    }

    /// A file with every key and no prose.
    pub fn skeleton() -> String {
        let introduction = "\
            # The parts of the report that only its authors can write. Write Markdown, indented below each key.\n\
            # Cite a result by its path in results.json, as in {{ cohort.n }}, so that it cannot go stale.\n\
            # A key that is left empty shows as a gap in the report, wherever TRIPOD+AI asks for it.\n";
        KEYS.iter().fold(introduction.to_owned(), |text, (key, asks)| text + &format!("\n# {asks}\n{key}: |\n"))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, text)| (key.as_str(), text.as_str()))
    }
}

pub(super) fn asks(key: &str) -> Option<&'static str> {
    KEYS.iter().find(|(known, _)| *known == key).map(|(_, asks)| *asks)
}

/// The key that this one misspells, or else lengthens or shortens, as `conflicts_of_interest` does.
fn meant(key: &str) -> Option<String> {
    let keys = || KEYS.iter().map(|(key, _)| *key);
    let begun = || keys().find(|known| key.starts_with(known) || known.starts_with(key)).map(str::to_owned);
    suggestion(key, keys()).or_else(begun)
}

/// The line of a word such as `#12` that follows other text, and that YAML dropped.
fn lost_to_comment<'a>(file: &'a str, prose: &IndexMap<String, String>) -> Option<(usize, &'a str)> {
    file.lines().enumerate().find_map(|(index, line)| {
        let word = line.split_whitespace().find(|word| word.starts_with('#'))?.trim_end_matches(['"', '\'', ']', ',']);
        let is_lost = word.len() > 1 && prose.values().all(|text| !text.contains(word));
        (is_lost && !line.trim_start().starts_with('#')).then_some((index, word))
    })
}

/// The file's entries in order. YAML would read `2.10` as 2.1, so a first reading finds which values are lists, and a
/// second asks for each value as text.
fn entries(text: &str) -> Result<Vec<(String, String)>, serde_saphyr::Error> {
    let options = || {
        serde_saphyr::options! {
            strict_booleans: true,
            duplicate_keys: DuplicateKeyPolicy::PassThrough,
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        }
    };
    let lists: Option<Lists> = serde_saphyr::from_str_with_options(text, options())?;
    let Some(lists) = lists else { return Ok(Vec::new()) };
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |file| file.deserialize_map(lists))
}

/// The keys that take a list as well as a text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Lists {
    authors: Value,
    affiliations: Value,
    keywords: Value,
}

impl<'de> Visitor<'de> for Lists {
    type Value = Vec<(String, String)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("keys, each with a text")
    }

    fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<Self::Value, Map::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            let mut list = |between| map.next_value().map(|items: Vec<String>| items.join(between));
            let text = match key.as_str() {
                "authors" if self.authors.is_array() => list(", ")?,
                "affiliations" if self.affiliations.is_array() => list("; ")?,
                "keywords" if self.keywords.is_array() => list("; ")?,
                _ => map.next_value::<Option<String>>()?.unwrap_or_default(),
            };
            entries.push((key, text));
        }
        Ok(entries)
    }
}
