//! Messages with no fields. ROS gives each a byte that means nothing, which Rust users never see.

use serde::{Deserialize, Serialize};

/// The form that serde gives an empty message, so that the `cdr` crate writes what ROS expects.
#[derive(Default, Serialize, Deserialize)]
pub struct Placeholder {
    #[serde(default)]
    structure_needs_at_least_one_member: u8,
}

/// Implements CDR and serde for a struct with no fields.
#[doc(hidden)]
#[macro_export]
macro_rules! __empty_message {
    ($name:ident) => {
        const _: () = {
            use $crate::__private as private;

            impl private::Cdr for $name {
                const MIN_BYTES: usize = 1;

                fn write_cdr(&self, encoder: &mut private::Encoder<'_>) -> private::Result<()> {
                    private::Cdr::write_cdr(&0_u8, encoder)
                }

                fn read_cdr(decoder: &mut private::Decoder<'_>) -> private::Result<Self> {
                    <u8 as private::Cdr>::read_cdr(decoder).map(|_| Self {})
                }
            }

            impl private::serde::Serialize for $name {
                fn serialize<S: private::serde::Serializer>(
                    &self,
                    serializer: S,
                ) -> ::core::result::Result<S::Ok, S::Error> {
                    private::serde::Serialize::serialize(
                        &private::Placeholder::default(),
                        serializer,
                    )
                }
            }

            impl<'de> private::serde::Deserialize<'de> for $name {
                fn deserialize<D: private::serde::Deserializer<'de>>(
                    deserializer: D,
                ) -> ::core::result::Result<Self, D::Error> {
                    <private::Placeholder as private::serde::Deserialize>::deserialize(deserializer)
                        .map(|_| Self {})
                }
            }
        };
    };
}
