//! The members of `davit.image`.

use super::{NativeClass, NativeModule, members};
use crate::classes::BuiltinClass::Image;
use crate::{for_each_image_operator, image};

macro_rules! module_members {
    ($($variant:ident $name:ident $parameters:tt)*) => {
        members! {
            $(Function $name -> Image;)*
            Function from_bytes -> Image;
            Function to_bytes -> Bytes;
            Function read -> Image;
            Function write -> None;
            Function volume -> Int;
            Function minimum -> Int;
            Function maximum -> Int;
            Function min_coord -> TupleOfInt;
            Function max_coord -> TupleOfInt;
            Function equal -> Bool;
        }
    };
}

pub const MODULES: &[NativeModule] = &[NativeModule {
    name: image::MODULE,
    members: for_each_image_operator!(module_members),
    classes: &[Image],
}];

pub const CLASSES: &[NativeClass] = &[NativeClass {
    class: Image,
    members: members! {
        Getter width -> Int;
        Getter height -> Int;
        Getter depth -> Int;
        Method __copy__ -> Same;
        Method __deepcopy__ -> Same;
    },
}];
