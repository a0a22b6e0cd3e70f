/// Makes a module for `#[serde(with)]` that writes an `Option` of a public type by its record.
macro_rules! optional {
    ($module:ident, $public:ty, $record:literal) => {
        pub(super) mod $module {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            use super::*;

            #[derive(Serialize, Deserialize)]
            struct Present(#[serde(with = $record)] $public);

            pub fn serialize<S: Serializer>(
                value: &Option<$public>,
                serializer: S,
            ) -> Result<S::Ok, S::Error> {
                value.clone().map(Present).serialize(serializer)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(
                deserializer: D,
            ) -> Result<Option<$public>, D::Error> {
                Ok(Option::<Present>::deserialize(deserializer)?.map(|present| present.0))
            }
        }
    };
}

pub(super) use optional;
