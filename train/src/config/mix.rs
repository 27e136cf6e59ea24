//! The keys `mix` and `schedule`, which name the other variants that a run plays.

use evenboard_env::Variant;
use toml::Value;

use crate::TrainError;

const MAX_VARIANTS: usize = 255;

/// Each item is `option=value,value,...`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mix {
    /// Every combination of these values is played equally often.
    pub mix: Vec<String>,
    /// The run is cut into equal parts, and each has the next value of every option.
    pub schedule: Vec<String>,
}

impl Mix {
    /// The first of the two that is given.
    pub fn key(&self) -> Option<&'static str> {
        self.entries().next().map(|(key, _)| key)
    }

    /// Those of the two that are given.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &Vec<String>)> {
        [("mix", &self.mix), ("schedule", &self.schedule)].into_iter().filter(|(_, items)| !items.is_empty())
    }

    /// The items of a key, which may be given as one text.
    pub fn read(key: &str, value: &Value) -> Result<Vec<String>, TrainError> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts: Option<Vec<_>> = items.iter().map(|item| Some(item.as_str()?.trim().to_owned())).collect();
        let mut texts = texts.ok_or_else(|| {
            TrainError::setting(key, format!("{value} is not a list of texts such as \"komi=-1,0,1\""))
        })?;
        texts.retain(|text| !text.is_empty());
        texts.iter().try_for_each(|text| split(key, text).map(drop))?;
        Ok(texts)
    }

    /// For each part of the run, the variants of `base` that it plays.
    pub fn stages(&self, base: &Variant) -> Result<Vec<Vec<Variant>>, TrainError> {
        let mix: Vec<_> = self.mix.iter().map(|text| split("mix", text)).collect::<Result<_, _>>()?;
        let schedule: Vec<_> =
            self.schedule.iter().map(|text| split("schedule", text)).collect::<Result<_, _>>()?;
        let parts = schedule.first().map_or(1, |(_, values)| values.len());
        if schedule.iter().any(|(_, values)| values.len() != parts) {
            return Err(TrainError::setting("schedule", "every option needs as many values as the first"));
        }
        if mix.iter().fold(parts, |count, (_, values)| count.saturating_mul(values.len())) > MAX_VARIANTS {
            let reason = format!("a run plays at most {MAX_VARIANTS} variants");
            return Err(TrainError::setting(self.key().unwrap_or_default(), reason));
        }
        let mut options = Vec::new();
        for (name, _) in mix.iter().chain(&schedule) {
            let option = base.spec().option(name).map(|option| option.name);
            if option.is_some() && options.contains(&option) {
                return Err(TrainError::setting(
                    self.key().unwrap_or_default(),
                    format!("`{name}` is given twice"),
                ));
            }
            options.push(option);
        }
        let with = |key: &str, variant: &Variant, option: &str, value: &str| {
            variant.with(option, value).map_err(|error| TrainError::setting(key, error))
        };
        let stage = |part: usize| {
            let scheduled = |variant, (option, values): &(&str, Vec<&str>)| {
                with("schedule", &variant, option, values[part])
            };
            let mut variants = vec![schedule.iter().try_fold(base.clone(), scheduled)?];
            for (option, values) in &mix {
                let pairs =
                    variants.iter().flat_map(|variant| values.iter().map(move |value| (variant, value)));
                variants = pairs
                    .map(|(variant, value)| with("mix", variant, option, value))
                    .collect::<Result<_, _>>()?;
            }
            Ok(variants)
        };
        (0..parts).map(stage).collect()
    }
}

fn split<'a>(key: &str, text: &'a str) -> Result<(&'a str, Vec<&'a str>), TrainError> {
    let (option, values) = text
        .split_once('=')
        .ok_or_else(|| TrainError::setting(key, format!("`{text}` is not of the form option=value,value")))?;
    Ok((option.trim(), values.split(',').map(str::trim).collect()))
}
