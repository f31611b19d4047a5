//! The runtime's entry points. The runtime derives its exported functions from this table, and
//! the compiler their declarations.
//!
//! A parameter is a `Value`, a `Maybe` (a value or 0), a `Word`, a `Float` or an `Address`. An
//! `Outcome` is a value, or 0 with an exception pending; a routine with nothing to say gives
//! `None`. `items` and `count` describe an array of values that the routine may overwrite.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Maybe,
    Outcome,
    Word,
    Float,
    Address,
    Nothing,
}

/// What the optimiser may assume. Allocating is not an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Depends only on what never changes, and equal calls may share one result.
    Pure,
    /// Changes nothing that compiled code reads, except for the pending exception.
    Quiet,
    /// Is quiet, except for lists.
    Lists,
    /// May run any Python code.
    Any,
}

/// Calls `$derive!` with every routine.
#[macro_export]
macro_rules! for_each_routine {
    ($derive:ident) => {
        $derive! {
            /// Runs `__main__` on a large stack, reports what it raised, flushes, and gives the
            /// exit status.
            Start start(program: Address, count: Word, arguments: Address) -> Word, Any;
            /// The same, for a program that C may call back.
            StartWithExports start_with_exports(program: Address, count: Word, arguments: Address)
                -> Word, Any;
            /// Calls an `Export`, after running its module if need be. `words` holds the arguments
            /// and has room for the result, which is zero if the call fails.
            CallExport call_export(export: Address, words: Address) -> Nothing, Any;
            /// Writes the words of a `CType`. An error names `subject`.
            ToC to_c(value: Value, kind: Word, subject: Value, words: Address) -> Outcome, Quiet;
            /// The value for the words of a `CType`.
            FromC from_c(kind: Word, first: Word, second: Word) -> Outcome, Quiet;
            /// Sends pending writes out, before C runs.
            FlushFiles flush_files() -> Nothing, Quiet;
            /// Raises the error for a node whose memory the program has replaced.
            DamagedNode damaged_node() -> Outcome, Quiet;
            /// Refills the cursor for objects of this size and takes one.
            Allocate allocate(words: Word) -> Address, Quiet;
            /// Notes that the pending exception passed this line.
            AddTraceback add_traceback(code: Address, line: Word) -> Nothing, Quiet;
            /// The same for a generator expression that was made a loop, from which a
            /// `StopIteration` must not escape.
            LeaveGenerator leave_generator(code: Address, line: Word) -> Nothing, Quiet;
            RecursionOverflow recursion_overflow() -> Outcome, Quiet;
            /// Runs the handlers of any signals that have arrived.
            CheckSignals check_signals() -> Outcome, Any;

            /// Runs the module unless it has begun, then binds it in its parent, which has.
            ImportModule import_module(index: Word) -> Outcome, Any;
            ImportFrom import_from(module: Value, name: Value) -> Outcome, Any;
            ImportStar import_star(from: Value, into: Value) -> Outcome, Any;
            MissingModule missing_module(name: Value) -> Outcome, Any;
            UnboundGlobal unbound_global(name: Value) -> Outcome, Quiet;
            UnboundLocal unbound_local(name: Value) -> Outcome, Quiet;
            UnboundFree unbound_free(name: Value) -> Outcome, Quiet;

            /// `count` positional arguments, then one for each of the tuple `names`.
            Call call(callee: Value, items: Address, count: Word, names: Maybe) -> Outcome, Any;
            /// `arguments` is any iterable and `keywords` any mapping.
            CallUnpacked call_unpacked(callee: Value, arguments: Value, keywords: Maybe)
                -> Outcome, Any;
            /// Adds `**mapping` to the keywords of a call, refusing repeats.
            MergeKeywords merge_keywords(keywords: Value, mapping: Value, callee: Value)
                -> Outcome, Any;
            /// The attribute, or, to save binding it, a callee marked with `TAKES_RECEIVER`.
            FindMethod find_method(receiver: Value, name: Value) -> Outcome, Any;
            /// The same for `super(class, receiver)`.
            FindSuperMethod find_super_method(class: Value, receiver: Value, name: Value)
                -> Outcome, Any;
            /// As `call`, for what `find_method` gave. The first argument is the receiver.
            CallMethod call_method(method: Value, items: Address, count: Word, names: Maybe)
                -> Outcome, Any;
            /// Makes the kind of generator that the function's code names.
            NewGenerator new_generator(function: Value, resume: Address, slots: Word)
                -> Value, Quiet;
            /// The `resume` of a generator that can stop in a `try`: calls `body` with the
            /// generator's own exception as the one being handled.
            ResumeGuarded resume_guarded(generator: Value, sent: Maybe, body: Address)
                -> Outcome, Any;
            /// Ends a generator with the pending exception.
            FailGenerator fail_generator(generator: Value) -> Nothing, Any;
            /// Takes the iterator's first step, and makes it the delegate unless it ends there.
            StartDelegate start_delegate(generator: Value, iterator: Value) -> Outcome, Any;
            /// Raises the `StopIteration` that carries a generator's result.
            StopWith stop_with(result: Value) -> Outcome, Quiet;
            /// Gives `ABSENT` in place of a pending `StopIteration`.
            CatchStop catch_stop() -> Outcome, Quiet;
            /// As `call`, for a builtin class.
            CallBuiltinClass call_builtin_class(class: Word, items: Address, count: Word, names: Maybe)
                -> Outcome, Any;
            /// These three check what `__len__`, `__bool__` and `__iter__` returned.
            CheckLength check_length(result: Value) -> Outcome, Any;
            CheckTruth check_truth(result: Value) -> Outcome, Quiet;
            CheckIterator check_iterator(result: Value) -> Outcome, Quiet;

            /// Calls `body` with the namespace; it gives the `__class__` cell or `None`.
            /// `prediction` is a `StaticClass` or null.
            BuildClass build_class(
                body: Value, name: Value, bases: Value, keywords: Maybe, prediction: Address
            ) -> Outcome, Any;
            /// Looks in a class body's namespace, and gives `ABSENT` if the name is not there.
            FindName find_name(namespace: Value, name: Value) -> Outcome, Any;
            DeleteName delete_name(namespace: Value, name: Value) -> Outcome, Any;
            BuiltinClass builtin_class(class: Word) -> Value, Pure;
            /// The one instance of `ellipsis` or `NotImplementedType`.
            Singleton singleton(class: Word) -> Value, Pure;
            IsInstance is_instance(value: Value, class: Value) -> Outcome, Any;
            GetAttribute get_attribute(object: Value, name: Value) -> Outcome, Any;
            SetAttribute set_attribute(object: Value, name: Value, value: Value) -> Outcome, Any;
            DeleteAttribute delete_attribute(object: Value, name: Value) -> Outcome, Any;

            Binary binary(operator: Word, left: Value, right: Value) -> Outcome, Any;
            InPlace in_place(operator: Word, left: Value, right: Value) -> Outcome, Any;
            /// The rest of `binary`, or of `in_place` if that is 1, once the left operand's plain
            /// method has given `NotImplemented`.
            BinaryDeclined binary_declined(
                operator: Word, in_place: Word, left: Value, right: Value
            ) -> Outcome, Any;
            /// Raises the `TypeError` for operands that have both declined.
            Unsupported unsupported_operands(operator: Word, in_place: Word, left: Value, right: Value)
                -> Outcome, Any;
            /// As `binary_declined`, for `compare`.
            CompareDeclined compare_declined(operator: Word, left: Value, right: Value)
                -> Outcome, Any;
            Unary unary(operator: Word, operand: Value) -> Outcome, Any;
            Compare compare(operator: Word, left: Value, right: Value) -> Outcome, Any;
            /// Gives `True` or `False`, as do the next two.
            Contains contains(container: Value, item: Value) -> Outcome, Any;
            Truth truth(value: Value) -> Outcome, Any;
            /// `is`, which compares big integers by value since compiled code may unbox them.
            Identical identical(left: Value, right: Value) -> Value, Pure;
            /// `operator.index`, which gives exactly an `int`.
            Index index(value: Value) -> Outcome, Any;
            /// Gives -1, which is no hash, if it raised.
            Hash hash_or_fail(value: Value) -> Word, Any;
            Length length(value: Value) -> Outcome, Any;
            GetItem get_item(container: Value, key: Value) -> Outcome, Any;
            SetItem set_item(container: Value, key: Value, value: Value) -> Outcome, Any;
            DeleteItem delete_item(container: Value, key: Value) -> Outcome, Any;
            GetSlice get_slice(container: Value, start: Value, stop: Value, step: Value)
                -> Outcome, Any;
            SetSlice set_slice(container: Value, start: Value, stop: Value, step: Value, items: Value)
                -> Outcome, Any;
            NewSlice new_slice(start: Value, stop: Value, step: Value) -> Value, Quiet;

            Iterate iterate(iterable: Value) -> Outcome, Any;
            /// A `list`, `tuple`, `str`, `bytes` or `range` itself, and otherwise its iterator.
            LoopSource loop_source(iterable: Value) -> Outcome, Any;
            /// The item at the small integer `index` of such a sequence, or an iterator's next;
            /// `ABSENT` at the end.
            LoopNext loop_next(source: Value, index: Value) -> Outcome, Any;
            /// A tuple of `count` items, in which the one at `star`, unless -1, lists the surplus.
            Unpack unpack(iterable: Value, count: Word, star: Word) -> Outcome, Any;

            /// One step of `sum`, which starts from 0 and 0.0: a tuple of the next total and error.
            /// The error is a float for as long as the total is an `int` or a `float`. Beside an
            /// `int`, it counts the multiples of 2^64 that the total lacks.
            SumStep sum_step(total: Value, error: Value, item: Value) -> Outcome, Any;
            SumEnd sum_end(total: Value, error: Value) -> Value, Pure;

            NewTuple new_tuple(items: Address, count: Word) -> Value, Quiet;
            /// `tuple.__new__(class, items)`, for exactly a tuple.
            NewRecord new_record(class: Value, items: Value) -> Outcome, Any;
            NewList new_list(items: Address, count: Word) -> Value, Quiet;
            NewSet new_set(items: Address, count: Word) -> Outcome, Any;
            /// Keys and values alternate, and `count` counts both.
            NewDict new_dict(items: Address, count: Word) -> Outcome, Any;
            ListAppend list_append(list: Value, item: Value) -> Nothing, Lists;
            /// Makes room for at least this many more items, growing geometrically.
            ListReserve list_reserve(list: Value, more: Word) -> Nothing, Lists;
            /// Makes room in a comprehension's list for a sequence's items, or for so many.
            ExpectItems expect_items(source: Value, list: Value) -> Nothing, Lists;
            ListExtend list_extend(list: Value, iterable: Value) -> Outcome, Any;
            ListToTuple list_to_tuple(list: Value) -> Outcome, Any;
            SetAdd set_add(set: Value, item: Value) -> Outcome, Any;
            SetUpdate set_update(set: Value, iterable: Value) -> Outcome, Any;
            /// `{**mapping}`.
            DictUpdate dict_update(dict: Value, mapping: Value) -> Outcome, Any;
            /// `get_item`, `set_item` and `contains` for exactly a `dict` or `set`.
            DictItem dict_item(dict: Value, key: Value) -> Outcome, Any;
            /// Gives `ABSENT` for a missing key.
            DictFind dict_find(dict: Value, key: Value) -> Outcome, Any;
            /// What subscripting an instance of a subclass does when the key is not there.
            DictMissing dict_missing(instance: Value, key: Value) -> Outcome, Any;
            DictStore dict_store(dict: Value, key: Value, value: Value) -> Outcome, Any;
            DictContains dict_contains(dict: Value, key: Value) -> Outcome, Any;
            SetContains set_contains(set: Value, item: Value) -> Outcome, Any;

            FormatValue format_value(value: Value, conversion: Word, specification: Maybe)
                -> Outcome, Any;
            /// Concatenates literal text, what `format_value` gave, and small integers.
            JoinStrings join_strings(items: Address, count: Word) -> Outcome, Quiet;
            /// Gives 0 or 1, for exactly two `str`.
            StrEqual str_equal(left: Value, right: Value) -> Word, Pure;
            /// The string of one code point.
            Character character(code_point: Word) -> Value, Pure;
            /// For exactly two `int` of any size, as are the next two.
            IntAdd int_add(left: Value, right: Value) -> Value, Pure;
            IntSubtract int_subtract(left: Value, right: Value) -> Value, Pure;
            IntMultiply int_multiply(left: Value, right: Value) -> Value, Pure;
            /// `int(value)`.
            ToInt to_int(value: Value) -> Outcome, Any;
            /// For exactly two `str`.
            Concatenate concatenate(left: Value, right: Value) -> Outcome, Quiet;
            IntFromSigned int_from_signed(value: Word) -> Value, Pure;
            IntFromUnsigned int_from_unsigned(value: Word) -> Value, Pure;
            /// Turns machine integers into values in place: bit `i` of a mask selects `words[i]`.
            BoxIntegers box_integers(words: Address, signed: Word, unsigned: Word)
                -> Nothing, Quiet;
            /// The unsigned, 128-bit product modulo a number that is not 0.
            MultiplyModulo multiply_modulo(left: Word, right: Word, modulus: Word) -> Word, Pure;

            /// `raise exception from cause`.
            Raise raise(exception: Value, cause: Maybe) -> Outcome, Any;
            /// Makes a caught exception pending again, unchanged.
            Reraise reraise(exception: Value) -> Outcome, Quiet;
            /// A bare `raise`.
            ReraiseHandled reraise_handled() -> Outcome, Quiet;
            /// Takes the pending exception.
            Catch catch() -> Value, Quiet;
            /// Sets the exception being handled and gives the one before; `None` is none.
            SwapHandled swap_handled(exception: Value) -> Value, Quiet;
            ExceptionMatches exception_matches(exception: Value, classes: Value) -> Outcome, Any;
            /// For `except*`: a tuple of the part that matches and the rest. Either may be `None`,
            /// as may `exception`.
            MatchGroup match_group(exception: Value, classes: Value) -> Outcome, Any;
            /// What leaves `except*` clauses, or `None`. The list holds what each handler raised,
            /// and then the part that none matched; `None` stands for nothing.
            CombineGroups combine_groups(original: Value, raised: Value) -> Outcome, Any;
            /// The bound `__enter__`, `__exit__`, `__aenter__` or `__aexit__` of a manager.
            ContextMethod context_method(manager: Value, name: Value) -> Outcome, Any;
            /// Calls a bound `__exit__` for an exception.
            ExitContext exit_context(method: Value, exception: Value) -> Outcome, Any;

            /// The iterator that `await` delegates to.
            Awaitable awaitable(value: Value) -> Outcome, Any;
            AsyncIterate async_iterate(iterable: Value) -> Outcome, Any;
            /// Calls `__anext__`; the result is still to be awaited.
            AsyncNext async_next(iterator: Value) -> Outcome, Any;

            /// Whether a sequence pattern may match the subject.
            MatchSequence match_sequence(subject: Value) -> Outcome, Any;
            /// A tuple of a mapping's values for the tuple `keys`, or `None` for no match.
            MatchKeys match_keys(subject: Value, keys: Value) -> Outcome, Any;
            /// A dictionary of a mapping's other items.
            MatchRest match_rest(subject: Value, keys: Value) -> Outcome, Any;
            /// A tuple of the attributes that `count` (an `int`) positional patterns and the
            /// tuple `names` ask for, or `None` for no match.
            MatchClass match_class(subject: Value, class: Value, count: Value, names: Value)
                -> Outcome, Any;
        }
    };
}

pub struct Declaration {
    pub symbol: &'static str,
    pub params: &'static [Kind],
    pub result: Kind,
    pub effect: Effect,
}

macro_rules! declare {
    ($(
        $(#[$doc:meta])*
        $variant:ident $name:ident($($param:ident: $kind:ident),*) -> $result:ident, $effect:ident;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Routine { $($(#[$doc])* $variant,)* }

        impl Routine {
            pub const fn declaration(self) -> Declaration {
                match self {
                    $(Routine::$variant => Declaration {
                        symbol: concat!("davit_", stringify!($name)),
                        params: &[$(Kind::$kind),*],
                        result: Kind::$result,
                        effect: Effect::$effect,
                    },)*
                }
            }
        }
    };
}

for_each_routine!(declare);
