//! Values as golangci-lint reads them: `"true"` is a boolean, a lone item is a list, and nothing is an empty section.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(super) struct Flag(pub bool);

impl TryFrom<Value> for Flag {
    type Error = String;

    fn try_from(value: Value) -> Result<Flag, String> {
        match word(&value).map(|word| word.to_lowercase()).as_deref() {
            Some("true" | "t" | "1") => Ok(Flag(true)),
            Some("false" | "f" | "0" | "") => Ok(Flag(false)),
            _ => Err(format!("expected true or false, found {value}")),
        }
    }
}

/// The most that there may be of something. A number below one is no limit.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Limit(pub Option<usize>);

impl TryFrom<Value> for Limit {
    type Error = String;

    fn try_from(value: Value) -> Result<Limit, String> {
        let number = word(&value).and_then(|word| if word.is_empty() { Some(0) } else { word.parse::<i64>().ok() });
        let number = number.ok_or_else(|| format!("expected a whole number, found {value}"))?;
        Ok(Limit(usize::try_from(number).ok().filter(|&most| most > 0)))
    }
}

/// Words, which may also be written as one, with commas between them.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(super) struct List(pub Vec<String>);

impl TryFrom<Value> for List {
    type Error = String;

    fn try_from(value: Value) -> Result<List, String> {
        let item = |item: &Value| word(item).ok_or_else(|| format!("expected a name, found {item}"));
        Ok(List(match &value {
            Value::Array(items) => items.iter().map(item).collect::<Result<_, _>>()?,
            lone => item(lone)?.split(',').map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect(),
        }))
    }
}

/// The text of a value that has no parts.
fn word(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}

pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// Unlike an untagged enum, this keeps the line of an item that is wrong.
pub(super) fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    struct Items<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_unit<E>(self) -> Result<Vec<T>, E> {
            Ok(Vec::new())
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            text.split_terminator(',').map(|item| T::deserialize(item.into_deserializer())).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Vec<T>, A::Error> {
            T::deserialize(MapAccessDeserializer::new(entries)).map(|item| vec![item])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }
    }

    from.deserialize_any(Items(PhantomData))
}
