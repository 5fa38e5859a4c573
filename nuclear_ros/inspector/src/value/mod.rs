//! Any `Debug` value as a tree of bounded size, whose numbers can be charted.

mod abridge;
mod number;
mod parse;

use std::fmt::Debug;

use serde::Serialize;

#[derive(Debug, Default, PartialEq, Serialize)]
pub(crate) struct Value {
    /// All of a leaf. Of anything else, its type's name, if it prints one.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<f64>,
    /// By name, by key or by index.
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<(String, Value)>>,
    /// How many elements were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<usize>,
}

impl Value {
    /// Text that is not in the form of a derived `Debug` becomes one leaf.
    pub(crate) fn of(value: &dyn Debug) -> Self {
        let text = abridge::format(value);
        parse::parse(&text).unwrap_or_else(|| Self::leaf(&text))
    }

    /// The number at a path such as `.position.0`. The value's own path is empty.
    pub(crate) fn number_at(&self, path: &str) -> Option<f64> {
        let Some(path) = path.strip_prefix('.') else {
            return self.number.filter(|_| path.is_empty());
        };
        let mut fields = self.fields.iter().flatten();
        fields.find_map(|(key, field)| field.number_at(path.strip_prefix(key)?))
    }

    fn leaf(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            number: number::of(text),
            ..Self::default()
        }
    }
}
