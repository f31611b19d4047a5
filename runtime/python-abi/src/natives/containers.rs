//! The members of the containers, their iterators, and files.

use super::{Member, NativeClass, members};
use crate::classes::BuiltinClass::*;

pub const CLASSES: &[NativeClass] = &[
    NativeClass { class: Tuple, members: TUPLE },
    NativeClass { class: List, members: LIST },
    NativeClass { class: Dict, members: DICT },
    NativeClass { class: DictKeys, members: SET_LIKE_VIEW },
    NativeClass { class: DictItems, members: SET_LIKE_VIEW },
    NativeClass { class: DictValues, members: VALUES_VIEW },
    NativeClass { class: Set, members: SET },
    NativeClass { class: FrozenSet, members: FROZEN_SET },
    NativeClass { class: Range, members: RANGE },
    NativeClass { class: Slice, members: SLICE },
    NativeClass { class: MemoryView, members: MEMORY_VIEW },
    NativeClass { class: TupleIterator, members: ITERATOR },
    NativeClass { class: ListIterator, members: ITERATOR },
    NativeClass { class: ListReverseIterator, members: ITERATOR },
    NativeClass { class: RangeIterator, members: ITERATOR },
    NativeClass { class: FileIo, members: BINARY_FILE },
    NativeClass { class: BufferedReader, members: BINARY_FILE },
    NativeClass { class: BufferedWriter, members: BINARY_FILE },
    NativeClass { class: BufferedRandom, members: BINARY_FILE },
    NativeClass { class: TextIoWrapper, members: TEXT_FILE },
];

const TUPLE: &[Member] = members! {
    Method count -> Int;
    Method index -> Int;
    Method __getnewargs__ -> Any;
};

const LIST: &[Member] = members! {
    Method append -> None;
    Method clear -> None;
    Method copy -> Same;
    Method count -> Int;
    Method extend -> None;
    Method index -> Int;
    Method insert -> None;
    Method pop -> Any;
    Method remove -> None;
    Method reverse -> None;
    Method sort -> None;
    Method __reversed__ -> Any;
};

const DICT: &[Member] = members! {
    Method clear -> None;
    Method copy -> Same;
    ClassMethod fromkeys -> Any;
    Method get -> Any;
    Method items -> Any;
    Method keys -> Any;
    Method pop -> Any;
    Method popitem -> Any;
    Method setdefault -> Any;
    Method update -> None;
    Method values -> Any;
    Method __reversed__ -> Any;
};

const SET_LIKE_VIEW: &[Member] = members! {
    Method isdisjoint -> Bool;
    Getter mapping -> Any;
    Method __reversed__ -> Any;
};

const VALUES_VIEW: &[Member] = members! {
    Getter mapping -> Any;
    Method __reversed__ -> Any;
};

const SET: &[Member] = members! {
    Method add -> None;
    Method clear -> None;
    Method copy -> Same;
    Method difference -> Same;
    Method difference_update -> None;
    Method discard -> None;
    Method intersection -> Same;
    Method intersection_update -> None;
    Method isdisjoint -> Bool;
    Method issubset -> Bool;
    Method issuperset -> Bool;
    Method pop -> Any;
    Method remove -> None;
    Method symmetric_difference -> Same;
    Method symmetric_difference_update -> None;
    Method union -> Same;
    Method update -> None;
};

const FROZEN_SET: &[Member] = members! {
    Method copy -> Same;
    Method difference -> Same;
    Method intersection -> Same;
    Method isdisjoint -> Bool;
    Method issubset -> Bool;
    Method issuperset -> Bool;
    Method symmetric_difference -> Same;
    Method union -> Same;
};

const RANGE: &[Member] = members! {
    Method count -> Int;
    Method index -> Int;
    Getter start -> Int;
    Getter step -> Int;
    Getter stop -> Int;
    Method __reversed__ -> Any;
};

const SLICE: &[Member] = members! {
    Method indices -> Any;
    Getter start -> Any;
    Getter step -> Any;
    Getter stop -> Any;
};

const MEMORY_VIEW: &[Member] = members! {
    Getter c_contiguous -> Bool;
    Method cast -> Same;
    Getter contiguous -> Bool;
    Method count -> Int;
    Getter f_contiguous -> Bool;
    Getter format -> Str;
    Method hex -> Str;
    Method index -> Int;
    Getter itemsize -> Int;
    Getter nbytes -> Int;
    Getter ndim -> Int;
    Getter obj -> Any;
    Getter readonly -> Bool;
    Method release -> None;
    Getter shape -> Any;
    Getter strides -> Any;
    Getter suboffsets -> Any;
    Method tobytes -> Bytes;
    Method tolist -> Any;
    Method toreadonly -> Same;
    ClassMethod __class_getitem__ -> Any;
    Method __enter__ -> Same;
    Method __exit__ -> None;
};

const ITERATOR: &[Member] = members! {
    Method __length_hint__ -> Int;
};

const BINARY_FILE: &[Member] = members! {
    Method close -> None;
    Getter closed -> Bool;
    Getter closefd -> Bool;
    Method detach -> Any;
    Method fileno -> Int;
    Method flush -> None;
    Method isatty -> Bool;
    Getter mode -> Str;
    Getter name -> Any;
    Method peek -> Bytes;
    Getter raw -> Any;
    Method read -> Bytes;
    Method read1 -> Bytes;
    Method readable -> Bool;
    Method readall -> Bytes;
    Method readinto -> Int;
    Method readinto1 -> Int;
    Method readline -> Bytes;
    Method readlines -> Any;
    Method seek -> Int;
    Method seekable -> Bool;
    Method tell -> Int;
    Method truncate -> Int;
    Method writable -> Bool;
    Method write -> Int;
    Method writelines -> None;
    Method __enter__ -> Same;
    Method __exit__ -> None;
};

const TEXT_FILE: &[Member] = members! {
    Getter buffer -> Any;
    Method close -> None;
    Getter closed -> Bool;
    Method detach -> Any;
    Getter encoding -> Str;
    Getter errors -> Str;
    Method fileno -> Int;
    Method flush -> None;
    Method isatty -> Bool;
    Getter line_buffering -> Bool;
    Getter mode -> Str;
    Getter name -> Any;
    Getter newlines -> Any;
    Method read -> Str;
    Method readable -> Bool;
    Method readline -> Str;
    Method readlines -> ListOfStr;
    Method reconfigure -> None;
    Method seek -> Int;
    Method seekable -> Bool;
    Method tell -> Int;
    Method truncate -> Int;
    Method writable -> Bool;
    Method write -> Int;
    Getter write_through -> Bool;
    Method writelines -> None;
    Method __enter__ -> Same;
    Method __exit__ -> None;
};
