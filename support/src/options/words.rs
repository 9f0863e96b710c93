//! Enums that a config file spells as a word, or as a table of one word and its value.
//!
//! serde's own spelling of such an enum differs from format to format, as YAML wants a tag for it.

/// Lets enums be the values of keys, from the words of their unit variants and then those of their variants
/// with one value: `By { "first" => First; "lowest" => Lowest(String) }`.
#[macro_export]
macro_rules! spelt_as_words {
    ($($name:ident { $($word:literal => $unit:ident),+; $($key:literal => $holder:ident($held:ty)),+ })*) => {$(
        $crate::plain_values!($name = Shape::WordsOrKey(
            &[$($word),+],
            &[$(($key, <$held as $crate::options::spelling::Spelling>::SHAPE)),+],
        ));

        #[cfg(feature = "serde")]
        const _: () = {
            use serde::{de, ser::SerializeMap};

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    match self {
                        $(Self::$unit if to.is_human_readable() => to.serialize_str($word),)+
                        _ => {
                            let mut table = to.serialize_map(Some(1))?;
                            match self {
                                $(Self::$unit => table.serialize_entry($word, &())?,)+
                                $(Self::$holder(value) => table.serialize_entry($key, value)?,)+
                            }
                            table.end()
                        }
                    }
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    // A binary format cannot say what comes next, so there each is a table.
                    if from.is_human_readable() { from.deserialize_any(Words) } else { from.deserialize_map(Words) }
                }
            }

            struct Words;

            impl<'de> de::Visitor<'de> for Words {
                type Value = $name;

                fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.write_str(concat!("one of" $(, " `", $word, "`,")+, " or a table with one key:" $(, " `", $key, "`")+))
                }

                fn visit_str<E: de::Error>(self, word: &str) -> Result<$name, E> {
                    match word.to_ascii_lowercase().as_str() {
                        $($word => Ok($name::$unit),)+
                        _ => Err(E::invalid_value(de::Unexpected::Str(word), &self)),
                    }
                }

                fn visit_map<A: de::MapAccess<'de>>(self, mut table: A) -> Result<$name, A::Error> {
                    let key: alloc::string::String =
                        table.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                    let value = match key.to_ascii_lowercase().as_str() {
                        $($key => $name::$holder(table.next_value()?),)+
                        _ => Words.visit_str(&key).and_then(|unit| table.next_value().map(|()| unit))?,
                    };
                    match table.next_key::<de::IgnoredAny>()? {
                        None => Ok(value),
                        Some(_) => Err(de::Error::invalid_length(2, &self)),
                    }
                }
            }
        };
    )*};
}
