//! The hash functions under `hashlib`. Each has its own constructor, so that a program links only
//! those that it names.

use sha2::Digest;
use sha2::digest::{ExtendableOutput, Update};

use crate::model::slots::library_classes;
use crate::numbers::Int;
use crate::prelude::*;
use crate::state::Global;
use crate::text::{Bytes, bytes_argument, bytes_like, hexadecimal};

/// A hash function part of the way through its input.
trait State {
    fn update(&self, bytes: &[u8]);
    /// The length matters only to a function whose output has any.
    fn digest(&self, length: usize) -> Outcome<Bytes>;
    fn copy(&self) -> &'static dyn State;
}

struct Running<T> {
    state: Global<T>,
    update: fn(&mut T, &[u8]),
    digest: fn(T, usize) -> Outcome<Bytes>,
}

impl<T: Clone + 'static> Running<T> {
    fn start(
        state: T,
        update: fn(&mut T, &[u8]),
        digest: fn(T, usize) -> Outcome<Bytes>,
    ) -> &'static dyn State {
        heap::hold_opaque(Running { state: Global::new(state), update, digest })
    }
}

impl<T: Clone + 'static> State for Running<T> {
    fn update(&self, bytes: &[u8]) {
        self.state.with(|state| (self.update)(state, bytes));
    }

    fn digest(&self, length: usize) -> Outcome<Bytes> {
        (self.digest)(self.state.with(|state| state.clone()), length)
    }

    fn copy(&self) -> &'static dyn State {
        Running::start(self.state.with(|state| state.clone()), self.update, self.digest)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
struct HashObject {
    header: Header,
    name: &'static str,
    block_size: usize,
    /// Is 0 if the caller chooses.
    digest_size: usize,
    state: &'static dyn State,
}

heap::layout!(HashObject, Hash);

type Hash = Gc<HashObject>;

impl Hash {
    fn new(
        name: &'static str,
        sizes: [usize; 2],
        state: &'static dyn State,
        data: Option<Value>,
    ) -> Outcome<Hash> {
        let [block_size, digest_size] = sizes;
        let hash = Gc::allocate(HashObject {
            header: HashObject::HEADER,
            name,
            block_size,
            digest_size,
            state,
        });
        data.map_or(Ok(()), |data| hash.update(data))?;
        Ok(hash)
    }

    fn update(self, data: Value) -> Outcome<()> {
        match bytes_like(data) {
            Some(bytes) => Ok(self.state.update(bytes)),
            None if data.cast::<Str>().is_some() => {
                raise!(TypeError, "Strings must be encoded before hashing")
            }
            None => raise!(TypeError, "object supporting the buffer API required"),
        }
    }

    fn digest(self, arguments: Arguments<'_>) -> Outcome<Bytes> {
        if self.digest_size != 0 {
            return arguments.none().and_then(|()| self.state.digest(0));
        }
        let ([length], []) = arguments.bind(&["length"])?;
        match usize::try_from(protocol::to_isize(length)?) {
            Ok(length) => self.state.digest(length),
            Err(_) => raise!(ValueError, "negative digest length"),
        }
    }
}

fn data_argument(arguments: Arguments<'_>) -> Outcome<Option<Value>> {
    let ([], [data, _, string]) = arguments.bind(&["data", "*", "usedforsecurity", "string"])?;
    Ok(data.or(string))
}

fn fixed<T: Digest + Clone + 'static>(
    name: &'static str,
    block_size: usize,
    arguments: Arguments<'_>,
) -> Outcome<Hash> {
    let state = Running::start(
        T::new(),
        |state, bytes| Digest::update(state, bytes),
        |state, _| Ok(Bytes::new(&state.finalize())),
    );
    Hash::new(name, [block_size, <T as Digest>::output_size()], state, data_argument(arguments)?)
}

fn extendable<T>(name: &'static str, block_size: usize, arguments: Arguments<'_>) -> Outcome<Hash>
where
    T: ExtendableOutput + Default + Clone + 'static,
{
    let digest = |state: T, length| Bytes::try_fill(length, |out| state.finalize_xof_into(out));
    Hash::new(
        name,
        [block_size, 0],
        Running::start(T::default(), Update::update, digest),
        data_argument(arguments)?,
    )
}

/// The two crates have the same interface, but no trait for it. `hashlib` has checked the ranges.
macro_rules! blake2 {
    ($name:literal, $family:ident, $arguments:ident) => {{
        let ([key, salt, person, numbers @ ..], []) = $arguments.unpack::<11, 0>()?;
        let [size, fanout, depth, leaf_size, offset, node_depth, inner_size, is_last] =
            numbers.map(|number| number.cast().and_then(Int::fit::<u64>).unwrap_or(0));
        let state = $family::Params::new()
            .hash_length(size as usize)
            .key(bytes_argument(key)?)
            .salt(bytes_argument(salt)?)
            .personal(bytes_argument(person)?)
            .fanout(fanout as u8)
            .max_depth(depth as u8)
            .max_leaf_length(leaf_size as u32)
            .node_offset(offset)
            .node_depth(node_depth as u8)
            .inner_hash_length(inner_size as usize)
            .last_node(is_last != 0)
            .to_state();
        let state = Running::start(
            state,
            |state, bytes| _ = state.update(bytes),
            |state, _| Ok(Bytes::new(state.finalize().as_bytes())),
        );
        Hash::new($name, [$family::BLOCKBYTES, size as usize], state, None)
    }};
}

/// Takes the name of a hash, a password, a salt, the number of rounds and the key's length.
fn derive_key(arguments: Arguments<'_>) -> Outcome<Bytes> {
    use pbkdf2::pbkdf2_hmac as with;
    let ([name, password, salt, rounds, length], []) = arguments.unpack()?;
    let derive = match protocol::str(name)?.as_ascii().unwrap_or_default() {
        "md5" => with::<md5::Md5>,
        "sha1" => with::<sha1::Sha1>,
        "sha224" => with::<sha2::Sha224>,
        "sha256" => with::<sha2::Sha256>,
        "sha384" => with::<sha2::Sha384>,
        "sha512" => with::<sha2::Sha512>,
        "sha3_224" => with::<sha3::Sha3_224>,
        "sha3_256" => with::<sha3::Sha3_256>,
        "sha3_384" => with::<sha3::Sha3_384>,
        "sha3_512" => with::<sha3::Sha3_512>,
        other => return raise!(ValueError, "unsupported hash type {other}"),
    };
    let (rounds, length) = (protocol::to_isize(rounds)?, protocol::to_isize(length)?);
    let (password, salt) = (bytes_argument(password)?, bytes_argument(salt)?);
    Bytes::try_fill(length as usize, |key| derive(password, salt, rounds as u32, key))
}

library_classes! {
    "_hashlib.HASH": Hash => Slots {
        repr: Some(|this| {
            Ok(Str::new(&format!("<{} _hashlib.HASH object @ {:#x}>", this.to::<Hash>().name, this.bits())))
        }),
        ..Slots::NONE
    };
}

natives! { "_hashlib":
    fn md5(arguments) { fixed::<md5::Md5>("md5", 64, arguments) }
    fn sha1(arguments) { fixed::<sha1::Sha1>("sha1", 64, arguments) }
    fn sha224(arguments) { fixed::<sha2::Sha224>("sha224", 64, arguments) }
    fn sha256(arguments) { fixed::<sha2::Sha256>("sha256", 64, arguments) }
    fn sha384(arguments) { fixed::<sha2::Sha384>("sha384", 128, arguments) }
    fn sha512(arguments) { fixed::<sha2::Sha512>("sha512", 128, arguments) }
    fn sha3_224(arguments) { fixed::<sha3::Sha3_224>("sha3_224", 144, arguments) }
    fn sha3_256(arguments) { fixed::<sha3::Sha3_256>("sha3_256", 136, arguments) }
    fn sha3_384(arguments) { fixed::<sha3::Sha3_384>("sha3_384", 104, arguments) }
    fn sha3_512(arguments) { fixed::<sha3::Sha3_512>("sha3_512", 72, arguments) }
    fn shake_128(arguments) { extendable::<sha3::Shake128>("shake_128", 168, arguments) }
    fn shake_256(arguments) { extendable::<sha3::Shake256>("shake_256", 136, arguments) }
    fn blake2b(arguments) { blake2!("blake2b", blake2b_simd, arguments) }
    fn blake2s(arguments) { blake2!("blake2s", blake2s_simd, arguments) }
    fn pbkdf2(arguments) { derive_key(arguments) }

    fn scrypt(arguments) {
        let ([password, salt, numbers @ ..], []) = arguments.unpack::<6, 0>()?;
        let [log_n, r, p, length] = numbers.map(|it| it.cast().and_then(Int::fit::<u32>).unwrap_or(0));
        let costs = scrypt::Params::new(log_n as u8, r, p, scrypt::Params::RECOMMENDED_LEN)
            .map_err(|_| raised!(ValueError, "Invalid parameter combination for n, r, p, maxmem."))?;
        let (password, salt) = (bytes_argument(password)?, bytes_argument(salt)?);
        // It fails only to fill nothing.
        Bytes::try_fill(length as usize, |key| _ = scrypt::scrypt(password, salt, &costs, key))
    }
}

natives! { "_hashlib.HASH":
    fn update(this: Hash, arguments) { this.update(arguments.one()?) }
    fn digest(this: Hash, arguments) { this.digest(arguments) }
    fn hexdigest(this: Hash, arguments) { Ok(hexadecimal(this.digest(arguments)?.as_slice())) }
    fn copy(this: Hash, arguments) { arguments.none().map(|()| Gc::allocate(HashObject { state: this.state.copy(), ..*this })) }
    fn name(this: Hash, _) { Ok(this.name) }
    fn block_size(this: Hash, _) { Ok(this.block_size) }
    fn digest_size(this: Hash, _) { Ok(this.digest_size) }
}
