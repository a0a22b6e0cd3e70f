//! Any serialisable row as named [`Cell`]s.

use std::borrow::Cow;

use serde::ser::{self, Impossible, Serialize, Serializer};

use super::Cell;

/// A cell, with the name of its column.
pub type Field = (Cow<'static, str>, Cell<'static>);

type Error = serde::de::value::Error;

/// The fields of a struct, in order. Unlike JSON's numbers, they keep `f32` apart from `f64`.
///
/// # Panics
/// If `row` is no struct, or holds anything but flags, counts, floats, text, and lists and maps of those.
pub fn fields_of(row: &impl Serialize) -> Vec<Field> {
    match cell_of(row) {
        Ok(Cell::Record(fields)) => fields,
        _ => panic!("a row is a struct that holds only cells"),
    }
}

struct ToCell;

fn cell_of(value: &(impl Serialize + ?Sized)) -> Result<Cell<'static>, Error> {
    value.serialize(ToCell)
}

fn unsupported() -> Error {
    ser::Error::custom("it does not fit in a cell")
}

macro_rules! cells {
    ($($method:ident($($name:tt: $type:ty),*) => $cell:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<Cell<'static>, Error> {
            Ok($cell)
        }
    )*};
}

macro_rules! refused {
    ($($method:ident($($type:ty),*) -> $output:ident;)*) => {$(
        fn $method(self, $(_: $type),*) -> Result<Self::$output, Error> {
            Err(unsupported())
        }
    )*};
}

impl Serializer for ToCell {
    type Ok = Cell<'static>;
    type Error = Error;
    type SerializeSeq = List;
    type SerializeStruct = Row;
    type SerializeMap = Row;
    type SerializeTuple = Impossible<Self::Ok, Error>;
    type SerializeTupleStruct = Impossible<Self::Ok, Error>;
    type SerializeTupleVariant = Impossible<Self::Ok, Error>;
    type SerializeStructVariant = Impossible<Self::Ok, Error>;

    cells! {
        serialize_bool(flag: bool) => flag.into();
        serialize_u32(count: u32) => u64::from(count).into();
        serialize_u64(count: u64) => count.into();
        serialize_f32(number: f32) => number.into();
        serialize_f64(number: f64) => number.into();
        serialize_str(text: &str) => text.to_owned().into();
        serialize_none() => Cell::Empty;
        serialize_unit_variant(_: &str, _: u32, name: &'static str) => name.into();
    }

    refused! {
        serialize_i8(i8) -> Ok;
        serialize_i16(i16) -> Ok;
        serialize_i32(i32) -> Ok;
        serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok;
        serialize_u16(u16) -> Ok;
        serialize_char(char) -> Ok;
        serialize_bytes(&[u8]) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(&str) -> Ok;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Self::Ok, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Self::Ok, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        _: &T,
    ) -> Result<Self::Ok, Error> {
        Err(unsupported())
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<List, Error> {
        Ok(List(Vec::with_capacity(len.unwrap_or(0))))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Row, Error> {
        Ok(Row(Vec::with_capacity(12)))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Row, Error> {
        self.serialize_map(None)
    }
}

struct List(Vec<Cell<'static>>);

impl ser::SerializeSeq for List {
    type Ok = Cell<'static>;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        cell_of(value).map(|cell| self.0.push(cell))
    }

    fn end(self) -> Result<Self::Ok, Error> {
        Ok(Cell::List(self.0))
    }
}

struct Row(Vec<Field>);

impl ser::SerializeStruct for Row {
    type Ok = Cell<'static>;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        cell_of(value).map(|cell| self.0.push((name.into(), cell)))
    }

    fn end(self) -> Result<Self::Ok, Error> {
        Ok(Cell::Record(self.0))
    }
}

/// A struct with a flattened field comes as a map.
impl ser::SerializeMap for Row {
    type Ok = Cell<'static>;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let Cell::Text(name) = cell_of(key)? else { return Err(unsupported()) };
        self.0.push((name, Cell::Empty));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.0.last_mut().ok_or_else(unsupported)?.1 = cell_of(value)?;
        Ok(())
    }

    fn end(self) -> Result<Self::Ok, Error> {
        Ok(Cell::Record(self.0))
    }
}
