//! Turns the user's type back into a [`Value`], which shows its defaults and its fields' types.

use super::Fault;
use crate::Value;
use serde::ser::{self, Serialize, Serializer};

type Name = &'static str;

pub(super) fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Fault> {
    value.serialize(ToValue)
}

struct ToValue;

macro_rules! scalars {
    ($variant:ident: $($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Value, Fault> {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($parameter:ty),*)),*) => {$(
        fn $method(self, $(_: $parameter),*) -> Result<Parts, Fault> {
            Ok(Parts::default())
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    scalars!(Bool: serialize_bool bool);
    scalars!(Integer: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    scalars!(Integer: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    scalars!(Integer: serialize_i128 i128);
    scalars!(Float: serialize_f64 f64);
    scalars!(String: serialize_char char, serialize_str &str);
    compounds!(
        serialize_seq(Option<usize>),
        serialize_tuple(usize),
        serialize_map(Option<usize>)
    );
    compounds!(
        serialize_tuple_struct(Name, usize),
        serialize_struct(Name, usize)
    );

    fn serialize_u128(self, value: u128) -> Result<Value, Fault> {
        value.try_into().map(Value::Integer).map_err(Fault::new)
    }

    /// By way of its shortest decimal form, so that 0.1 is not listed as 0.10000000149011612.
    fn serialize_f32(self, value: f32) -> Result<Value, Fault> {
        value
            .to_string()
            .parse()
            .map(Value::Float)
            .map_err(Fault::new)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Fault> {
        to_value(bytes)
    }

    fn serialize_none(self) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Fault> {
        to_value(value)
    }

    fn serialize_unit(self) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: Name) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Value, Fault> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<Value, Fault> {
        to_value(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<Value, Fault> {
        Ok(Parts::of(variant).wrap(to_value(value)?))
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Parts, Fault> {
        Ok(Parts::of(variant))
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Parts, Fault> {
        Ok(Parts::of(variant))
    }
}

/// A list or a map so far.
#[derive(Default)]
struct Parts {
    variant: Option<Name>,
    keys: Vec<String>,
    values: Vec<Value>,
}

impl Parts {
    fn of(variant: Name) -> Self {
        let variant = Some(variant);
        Self {
            variant,
            ..Self::default()
        }
    }

    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        self.values.push(to_value(value)?);
        Ok(())
    }

    fn wrap(&self, value: Value) -> Value {
        match self.variant {
            Some(variant) => Value::Map(vec![(variant.to_owned(), value)]),
            None => value,
        }
    }

    fn into_map(mut self) -> Value {
        let entries = self.keys.drain(..).zip(self.values.drain(..)).collect();
        self.wrap(Value::Map(entries))
    }
}

macro_rules! lists {
    ($($trait:ident $method:ident),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
                self.push(value)
            }

            fn end(mut self) -> Result<Value, Fault> {
                let items = std::mem::take(&mut self.values);
                Ok(self.wrap(Value::List(items)))
            }
        }
    )*};
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result<(), Fault> {
                self.keys.push(key.to_owned());
                self.push(value)
            }

            fn end(self) -> Result<Value, Fault> {
                Ok(self.into_map())
            }
        }
    )*};
}

lists!(SerializeSeq serialize_element, SerializeTuple serialize_element);
lists!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);
structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Parts {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        self.keys.push(match to_value(key)? {
            Value::String(text) => text,
            other => other.to_string(),
        });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        self.push(value)
    }

    fn end(self) -> Result<Value, Fault> {
        Ok(self.into_map())
    }
}
