//! The native part of `codecs`.

use crate::prelude::*;
use crate::text::codecs::{Codec, error_handlers};
use crate::text::str_argument;

natives! { "_codecs":
    fn error_handlers(_) { Ok(error_handlers()) }

    /// The usual name of a builtin text encoding, or `None`.
    fn usual_name(arguments) {
        Ok(Codec::builtin(str_argument(arguments.one()?, "lookup", "argument")?).map(Codec::usual_name))
    }
}
