//! Reads the user's type from the tree.

use super::Fault;
use crate::Value;
use crate::error::excerpt;
use crate::tree::{Content, Entries, Node, scalar};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

type Names = &'static [&'static str];

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let whole = self.scalar("a whole number", scalar::whole_number)?;
            let out_of_range = |_| {
                Fault::expected(format_args!("from {} to {}", <$type>::MIN, <$type>::MAX), self)
            };
            visitor.$visit(<$type>::try_from(whole).map_err(out_of_range)?)
        }
    )*};
}

macro_rules! same_as {
    ($other:ident: $($method:ident($($parameter:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $parameter,)* visitor: V) -> Result<V::Value, Fault> {
            self.$other(visitor)
        }
    )*};
}

impl Node {
    fn scalar<'a, T>(&'a self, what: &str, read: fn(&'a str) -> Option<T>) -> Result<T, Fault> {
        let value = self.text().and_then(read);
        value.ok_or_else(|| Fault::expected(what, self))
    }

    /// A blank section is an empty map.
    fn section(&self) -> Result<Option<&Entries>, Fault> {
        match self.entries() {
            None if !self.is_null() => Err(Fault::expected("a map of `key: value` lines", self)),
            entries => Ok(entries),
        }
    }

    fn read<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self).map_err(|fault| fault.at(self))
    }

    /// Lets a key be read as a number or a variant too.
    fn key(&self, key: &str) -> Self {
        let content = match scalar::is_null(key) {
            true => Content::Quoted(key.to_owned()),
            false => Content::Plain(key.to_owned()),
        };
        Self::new(content, &self.origin)
    }
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Fault;

    integers!(deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16);
    integers!(deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64);
    integers!(deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16);
    integers!(deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64);
    integers!(deserialize_i128 visit_i128 i128, deserialize_u128 visit_u128 u128);
    same_as!(deserialize_str: deserialize_string(), deserialize_char(), deserialize_identifier());
    same_as!(deserialize_any: deserialize_bytes(), deserialize_byte_buf(), deserialize_unit());
    same_as!(deserialize_any: deserialize_unit_struct(&'static str), deserialize_ignored_any());

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.content {
            Content::List(_) => self.deserialize_seq(visitor),
            Content::Map(_) => self.deserialize_map(visitor),
            _ => match self.value() {
                Value::Bool(value) => visitor.visit_bool(value),
                Value::Integer(..0) => self.deserialize_i64(visitor),
                Value::Integer(_) => self.deserialize_u64(visitor),
                Value::Float(value) => visitor.visit_f64(value),
                Value::String(text) => visitor.visit_string(text),
                _ => visitor.visit_unit(),
            },
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.scalar("true or false", scalar::boolean)?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let wide = self.scalar("a number", scalar::number)?;
        if wide.is_finite() && (wide as f32).is_infinite() {
            return Err(Fault::expected("small enough for an f32", self));
        }
        visitor.visit_f32(wide as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.scalar("a number", scalar::number)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.scalar("text", Some)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.is_null() {
            true => visitor.visit_none(),
            false => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let items = match &self.content {
            Content::List(items) => items.as_slice(),
            Content::Blank => &[],
            _ => return Err(Fault::expected("a list", self)),
        };
        let mut unread = Items(items.iter().enumerate());
        let value = visitor.visit_seq(&mut unread)?;
        match items.len() - unread.0.len() {
            read if read == items.len() => Ok(value),
            read => Err(Fault::expected(format_args!("a list of {read}"), self)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match &self.content {
            Content::List(items) if items.len() == len => self.deserialize_seq(visitor),
            _ => Err(Fault::expected(format_args!("a list of {len}"), self)),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let entries = self.section()?.map(Entries::iter).unwrap_or_default();
        visitor.visit_map(Fields {
            entries,
            current: None,
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let mut entries = self.section()?.into_iter().flatten();
        match entries.find(|(key, _)| !fields.contains(&key.as_str())) {
            Some((key, node)) => Err(Fault::unknown_key(key, node, fields.iter().copied())),
            None => self.deserialize_map(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Some(name) = self.text() {
            return visitor.visit_enum(Variant(name, &Node::new(Content::Blank, &self.origin)));
        }
        // Layers that chose different variants have been merged into one map.
        let entries = self.entries().into_iter().flatten();
        let highest = entries.clone().map(|(_, node)| node.origin.rank()).max();
        let mut chosen = entries.filter(|(_, node)| Some(node.origin.rank()) == highest);
        match (chosen.next(), chosen.next()) {
            (Some((name, node)), None) => visitor.visit_enum(Variant(name, node)),
            _ => Err(Fault::expected(
                format_args!("one of {}", variants.join(", ")),
                self,
            )),
        }
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Node>>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let read = |(index, node): (usize, &Node)| {
            node.read(seed)
                .map_err(|fault| fault.under(&format!("[{index}]")))
        };
        self.0.next().map(read).transpose()
    }
}

struct Fields<'a> {
    entries: indexmap::map::Iter<'a, String, Node>,
    current: Option<(&'a String, &'a Node)>,
}

impl<'de> MapAccess<'de> for Fields<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.current = self.entries.next();
        let key = self.current.map(|(key, node)| node.key(key).read(seed));
        key.transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, node) = self.current.expect("serde asks for the key first");
        node.read(seed).map_err(|fault| fault.under(&excerpt(key)))
    }
}

struct Variant<'a>(&'a str, &'a Node);

impl Variant<'_> {
    fn locate<T>(&self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| fault.at(self.1).under(self.0))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((self.1.key(self.0).read(seed)?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        match self.1.is_null() {
            true => Ok(()),
            false => self.locate(Err(Fault::expected("written alone", self.1))),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.locate(seed.deserialize(self.1))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.locate(self.1.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Fault> {
        self.locate(self.1.deserialize_struct("", fields, visitor))
    }
}
