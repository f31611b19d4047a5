//! The object model: classes, instances, attributes, functions, generators and modules.

mod annotations;
pub mod asynchronous;
mod binding;
pub mod cache;
#[allow(unsafe_code, reason = "casts by class")]
mod casts;
pub mod class;
#[allow(unsafe_code, reason = "calls compiled code")]
mod compiled;
mod creation;
mod delegation;
pub mod descriptors;
pub mod finalisers;
pub mod frames;
pub mod function;
pub mod generator;
#[allow(unsafe_code, reason = "owns a layout that compiled code shares")]
pub mod instance;
mod introspection;
pub mod metatype;
pub mod method;
pub mod module;
pub mod object;
mod overrides;
pub mod prediction;
mod property;
pub mod proxy;
pub mod records;
pub mod singletons;
pub mod slots;
pub mod special;
mod supers;
mod variables;

use crate::prelude::*;

const fn slots(class: BuiltinClass) -> Option<&'static Slots> {
    Some(match class {
        BuiltinClass::Object => &object::SLOTS,
        BuiltinClass::Type => &metatype::SLOTS,
        BuiltinClass::NoneType => &singletons::NONE_SLOTS,
        BuiltinClass::NotImplementedType => &singletons::NOT_IMPLEMENTED_SLOTS,
        BuiltinClass::Ellipsis => &singletons::ELLIPSIS_SLOTS,
        BuiltinClass::Cell => &function::CELL_SLOTS,
        BuiltinClass::Code => &function::CODE_SLOTS,
        BuiltinClass::Frame => &frames::SLOTS,
        BuiltinClass::Function => &function::SLOTS,
        BuiltinClass::Native => &method::NATIVE_SLOTS,
        BuiltinClass::Method => &method::SLOTS,
        BuiltinClass::Module => &module::SLOTS,
        BuiltinClass::ModuleVariables => &variables::SLOTS,
        BuiltinClass::Generator => &generator::SLOTS,
        BuiltinClass::Coroutine => &asynchronous::COROUTINE_SLOTS,
        BuiltinClass::CoroutineWrapper => &asynchronous::WRAPPER_SLOTS,
        BuiltinClass::AsyncGenerator => &asynchronous::GENERATOR_SLOTS,
        BuiltinClass::AsyncDefault => &asynchronous::DEFAULTED_SLOTS,
        BuiltinClass::AsyncStep => &asynchronous::STEP_SLOTS,
        BuiltinClass::Property => &property::SLOTS,
        BuiltinClass::StaticMethod => &descriptors::STATIC_METHOD_SLOTS,
        BuiltinClass::ClassMethod => &descriptors::CLASS_METHOD_SLOTS,
        BuiltinClass::Accessor => &descriptors::ACCESSOR_SLOTS,
        BuiltinClass::Member => &descriptors::MEMBER_SLOTS,
        BuiltinClass::TupleField => &records::FIELD_SLOTS,
        BuiltinClass::Super => &supers::SLOTS,
        BuiltinClass::SlotWrapper => &special::SLOTS,
        BuiltinClass::MappingProxy => &proxy::SLOTS,
        _ => return crate::exceptions::slots(class),
    })
}
