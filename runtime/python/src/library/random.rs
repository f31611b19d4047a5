//! The Mersenne Twister under `random`, and the choices that inner loops make with it. Each draws
//! exactly the words that CPython does, so that a seed gives the same stream.

use crate::containers::slice::Index;
use crate::exceptions::raise_os_error;
use crate::heap::Contents;
use crate::model::slots::library_classes;
use crate::numbers::Int;
use crate::prelude::*;
use crate::state::Global;

const WORDS: usize = 624;
const SHIFT: usize = 397;

/// MT19937, of Matsumoto and Nishimura.
struct Twister {
    next: usize,
    words: [u32; WORDS],
    /// What each of the words gives.
    tempered: [u32; WORDS],
}

impl Twister {
    fn new(next: usize, words: [u32; WORDS]) -> Twister {
        let mut twister = Twister { next, words, tempered: words };
        twister.temper();
        twister
    }

    #[inline(never)]
    fn temper(&mut self) {
        for (tempered, mut word) in self.tempered.iter_mut().zip(self.words.iter().copied()) {
            word ^= word >> 11;
            word ^= word << 7 & 0x9d2c_5680;
            word ^= word << 15 & 0xefc6_0000;
            *tempered = word ^ word >> 18;
        }
    }

    fn seed(&mut self, key: &[u32]) {
        let (words, spread) =
            (&mut self.words, |word: u32, factor: u32| (word ^ word >> 30).wrapping_mul(factor));
        words[0] = 19_650_218;
        for index in 1..WORDS {
            words[index] = spread(words[index - 1], 1_812_433_253).wrapping_add(index as u32);
        }
        let mut places = (1..WORDS).cycle();
        let mut stir = |factor: u32, addend: &dyn Fn(usize) -> u32| {
            let index = places.next().unwrap_or(1);
            let before = words[if index == 1 { 0 } else { index - 1 }];
            words[index] = (words[index] ^ spread(before, factor)).wrapping_add(addend(index));
            if index == WORDS - 1 {
                words[0] = words[index];
            }
        };
        for (place, word) in key.iter().enumerate().cycle().take(key.len().max(WORDS)) {
            stir(1_664_525, &|_| word.wrapping_add(place as u32));
        }
        (1..WORDS).for_each(|_| stir(1_566_083_941, &|index| (index as u32).wrapping_neg()));
        (self.words[0], self.next) = (1 << 31, WORDS);
    }

    #[inline(never)]
    fn refill(&mut self) {
        let words = &mut self.words;
        let mut twist = |index: usize, after: usize, far: usize| {
            let joined = words[index] & 1 << 31 | words[after] & (u32::MAX >> 1);
            words[index] = words[far] ^ joined >> 1 ^ (joined & 1).wrapping_neg() & 0x9908_b0df;
        };
        (0..WORDS - SHIFT).for_each(|index| twist(index, index + 1, index + SHIFT));
        (WORDS - SHIFT..WORDS - 1).for_each(|index| twist(index, index + 1, index + SHIFT - WORDS));
        twist(WORDS - 1, 0, SHIFT - 1);
        self.next = 0;
        self.temper();
    }

    #[inline(always)]
    fn word(&mut self) -> u32 {
        if self.next >= WORDS {
            self.refill();
        }
        self.next += 1;
        self.tempered[self.next - 1]
    }

    /// From 1 to 64 bits, the lowest first.
    #[inline(always)]
    fn bits(&mut self, count: u32) -> u64 {
        if count <= 32 {
            return (self.word() >> (32 - count)).into();
        }
        u64::from(self.word()) | u64::from(self.word() >> (64 - count)) << 32
    }

    fn many_bits(&mut self, count: u64) -> Int {
        let limbs: Vec<_> =
            (0..count).step_by(64).map(|done| self.bits((count - done).min(64) as u32)).collect();
        Int::from_limbs(false, &limbs)
    }

    #[inline(always)]
    fn below(&mut self, limit: u64) -> u64 {
        // Up to half of all draws are refused, unpredictably, so several are tested at once.
        if let Ok(short) = u32::try_from(limit)
            && let Some(words) = self.tempered.get(self.next..self.next + 4)
        {
            let shift = short.leading_zeros();
            let fits =
                (0..4).fold(0u32, |fits, at| fits | u32::from(words[at] < short << shift) << at);
            if let Some(word) = words.get(fits.trailing_zeros() as usize) {
                self.next += fits.trailing_zeros() as usize + 1;
                return (word >> shift).into();
            }
        }
        self.below_in_turn(limit)
    }

    #[inline(never)]
    fn below_in_turn(&mut self, limit: u64) -> u64 {
        loop {
            let drawn = self.bits(limit.ilog2() + 1);
            if drawn < limit {
                return drawn;
            }
        }
    }
}

#[repr(C)]
struct RandomObject {
    header: Header,
    twister: Global<Twister>,
}

heap::layout!(RandomObject, Random);

type Random = Gc<RandomObject>;

fn seed(this: Random, seed: Option<Value>) -> Outcome<()> {
    let mut key = vec![0u32; 8];
    if let Some(seed) = seed.and_then(Value::unless_none) {
        let number = seed
            .cast()
            .map_or_else(|| protocol::hash(seed).map(|hash| Int::from(hash as u64)), Ok)?;
        key = number
            .magnitude()
            .iter()
            .flat_map(|&limb| [limb as u32, (limb >> 32) as u32])
            .collect();
        key.resize(number.bit_length().div_ceil(32).max(1) as usize, 0);
    } else {
        crate::system::fill_at_random(&mut key).map_err(|error| raise_os_error(&error, None))?;
    }
    Ok(this.twister.with(|twister| twister.seed(&key)))
}

/// The generator, unless a subclass draws integers in its own way.
#[inline(always)]
fn own_generator(this: Value) -> Option<Random> {
    let draw = this.class().lookup(literal!("_randbelow"));
    draw.is_none_or(|draw| draw.builtin_class() == Some(BuiltinClass::Native)).then(|| this.to())
}

/// The limit is positive.
#[inline(never)]
fn below(this: Value, limit: Int) -> Outcome<Int> {
    match own_generator(this) {
        Some(random) => Ok(draw_below(random, limit)),
        None => Int::index(protocol::call_method(this, literal!("_randbelow"), &[limit.into()])?),
    }
}

#[inline(always)]
fn draw_below(random: Random, limit: Int) -> Int {
    match limit.as_small() {
        Some(small) => random.twister.with(|twister| twister.below(small as u64)).into(),
        None => draw_below_big(random, limit),
    }
}

#[inline(never)]
fn draw_below_big(random: Random, limit: Int) -> Int {
    loop {
        let drawn = random.twister.with(|twister| twister.many_bits(limit.bit_length()));
        if drawn < limit {
            return drawn;
        }
    }
}

fn in_range(this: Value, arguments: Arguments<'_>) -> Outcome<Int> {
    let ([start], [stop, step]) = arguments.bind(&["start", "stop", "step"])?;
    let (start, step) = (Int::index(start)?, step.map_or(Ok(Int::ONE), Int::index)?);
    let Some(stop) = stop.and_then(Value::unless_none) else {
        return match start {
            _ if step != Int::ONE => raise!(TypeError, "Missing a non-None stop argument"),
            _ if start > Int::ZERO => below(this, start),
            _ => raise!(ValueError, "empty range for randrange()"),
        };
    };
    let stop = Int::index(stop)?;
    if step == Int::ONE && start < stop {
        return Ok(start + below(this, stop - start)?);
    } else if step.is_zero() {
        return raise!(ValueError, "zero step for randrange()");
    }
    let count = -(start - stop).div_mod(step)?.0;
    if count <= Int::ZERO {
        let step =
            if step == Int::ONE { String::new() } else { format!(", {}", step.to_str(10, "")?) };
        let (start, stop) = (start.to_str(10, "")?, stop.to_str(10, "")?);
        return raise!(ValueError, "empty range in randrange({start}, {stop}{step})");
    }
    Ok(start + step * below(this, count)?)
}

fn shuffle(this: Value, sequence: Value) -> Outcome<()> {
    if let (Some(random), Some(list)) = (own_generator(this), sequence.exact::<List>()) {
        let swap_all = |items: &mut [Value], twister: &mut Twister| {
            (1..items.len())
                .rev()
                .for_each(|last| items.swap(last, twister.below(last as u64 + 1) as usize));
        };
        return Ok(list
            .edit(0..list.len(), |items| random.twister.with(|twister| swap_all(items, twister))));
    }
    for last in (1..protocol::length(sequence)? as u64).rev() {
        let places = [last.into(), below(this, (last + 1).into())?.into()];
        let items =
            [protocol::get_item(sequence, places[1])?, protocol::get_item(sequence, places[0])?];
        places
            .into_iter()
            .zip(items)
            .try_for_each(|(place, item)| protocol::set_item(sequence, place, item))?;
    }
    Ok(())
}

fn set_state(this: Random, state: Value) -> Outcome<()> {
    let Some(state) = state.cast().map(Tuple::as_slice) else {
        return raise!(TypeError, "state vector must be a tuple");
    };
    let Some((&next, words)) = state.split_last().filter(|(_, words)| words.len() == WORDS) else {
        return raise!(ValueError, "state vector is the wrong size");
    };
    let (next, mut state) = (Index::argument(next)?.0 as usize, [0; WORDS]);
    if next > WORDS {
        return raise!(ValueError, "invalid state");
    }
    for (word, &given) in state.iter_mut().zip(words) {
        let too_large =
            || raised!(OverflowError, "Python int too large to convert to C unsigned long");
        *word = Int::index(given)?.fit::<u64>().ok_or_else(too_large)? as u32;
    }
    Ok(this.twister.set(Twister::new(next, state)))
}

library_classes! {
    "_random.Random": Random => Slots {
        subclassable: true,
        new: Some(|_| {
            // Zeros would give only zeros, should a subclass never seed it.
            let twister = Global::new(Twister::new(WORDS, std::array::from_fn(|index| !index as u32)));
            let object = RandomObject { header: RandomObject::HEADER, twister };
            Ok(Gc::allocate_with_tail(object, 0, Contents::PointerFree).into())
        }),
        init: Some(|this, arguments| arguments.unpack().and_then(|([], [given])| seed(this.to(), given))),
        ..Slots::NONE
    };
}

natives! { "_random.Random":
    fn seed(this: Random, arguments) { arguments.unpack().and_then(|([], [given])| seed(this, given)) }
    fn setstate(this: Random, arguments) { set_state(this, arguments.one()?) }
    fn randrange(this: Value, arguments) { in_range(this, arguments) }
    fn shuffle(this: Value, arguments) { arguments.bind(&["x"]).and_then(|([items], [])| shuffle(this, items)) }

    fn getstate(this: Random, arguments) {
        arguments.none()?;
        let (words, next) = this.twister.with(|twister| (twister.words.map(Value::from), twister.next));
        Ok(Tuple::joined(&words, &[next.into()]))
    }

    fn random(this: Random, arguments) {
        arguments.none()?;
        let bits = this.twister.with(|twister| twister.bits(27) << 26 | twister.bits(26));
        Ok(bits as i64 as f64 / (1u64 << 53) as f64)
    }

    fn getrandbits(this: Random, arguments) {
        match protocol::to_isize(arguments.one()?)? {
            ..=-1 => raise!(ValueError, "Cannot convert negative int"),
            count @ 1..=64 => Ok(this.twister.with(|twister| twister.bits(count as u32)).into()),
            count => {
                crate::numbers::int::check_bit_length(count as u128)?;
                Ok(this.twister.with(|twister| twister.many_bits(count as u64)))
            }
        }
    }

    fn _randbelow(this: Random, arguments) {
        Ok(draw_below(this, Int::index(arguments.one()?)?.max(Int::ONE)))
    }

    fn randint(this: Value, arguments) {
        let ([low, high], []) = arguments.bind(&["a", "b"])?;
        let (low, high) = (Int::index(low)?, Int::index(high)?);
        if high < low {
            let (low, high) = (low.to_str(10, "")?, high.to_str(10, "")?);
            return raise!(ValueError, "empty range in randint({low}, {high})");
        }
        Ok(low + below(this, high - low + Int::ONE)?)
    }

    fn choice(this: Value, arguments) {
        let ([sequence], []) = arguments.bind(&["seq"])?;
        match protocol::length(sequence)? {
            0 => raise!(IndexError, "Cannot choose from an empty sequence"),
            length => protocol::get_item(sequence, below(this, (length as u64).into())?.into()),
        }
    }
}
