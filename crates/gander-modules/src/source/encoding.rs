//! How a [snapshot](super::snapshot) holds the parts of a header that serde does not know: as their text.

pub(super) mod symbol {
    use gander_syntax::Symbol;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(symbol: &Symbol, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(symbol.as_str())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Symbol, D::Error> {
        <&str>::deserialize(deserializer).map(Symbol::intern)
    }
}

pub(super) mod constraint {
    use gander_syntax::Constraint;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(constraint: &Option<Constraint>, serializer: S) -> Result<S::Ok, S::Error> {
        constraint.as_ref().map(Constraint::to_string).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Constraint>, D::Error> {
        Option::<&str>::deserialize(deserializer)?.map(Constraint::parse).transpose().map_err(D::Error::custom)
    }
}
