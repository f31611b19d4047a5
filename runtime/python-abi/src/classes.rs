//! The builtin classes and their numbers.

/// Numbers from here are for the program's own classes.
pub const FIRST_STATIC_CLASS: u32 = 512;

macro_rules! builtin_classes {
    (
        $($variant:ident $name:literal $base:ident,)*
        [library] $($lazy:ident $lazy_name:literal $lazy_base:ident,)*
    ) => {
        builtin_classes! { $($variant $name $base,)* $($lazy $lazy_name $lazy_base,)* }

        impl BuiltinClass {
            /// A program links the slots and members of one of these only if it imports a native
            /// module that lists the class.
            pub const LIBRARY: &[BuiltinClass] = &[$(BuiltinClass::$lazy,)*];
        }
    };
    ($($variant:ident $name:literal $base:ident,)*) => {
        #[repr(u32)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum BuiltinClass {
            Object = 1,
            $($variant,)*
        }

        impl BuiltinClass {
            pub const ALL: &[BuiltinClass] = &[BuiltinClass::Object, $(BuiltinClass::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    BuiltinClass::Object => "object",
                    $(BuiltinClass::$variant => $name,)*
                }
            }

            pub const fn base(self) -> Option<BuiltinClass> {
                match self {
                    BuiltinClass::Object => None,
                    $(BuiltinClass::$variant => Some(BuiltinClass::$base),)*
                }
            }
        }
    };
}

impl BuiltinClass {
    pub const fn is_subclass_of(self, other: BuiltinClass) -> bool {
        self as u32 == other as u32
            || matches!(self.base(), Some(base) if base.is_subclass_of(other))
            || matches!(self.second_base(), Some(base) if base.is_subclass_of(other))
    }

    pub const fn second_base(self) -> Option<BuiltinClass> {
        match self {
            BuiltinClass::ExceptionGroup => Some(BuiltinClass::Exception),
            _ => None,
        }
    }
}

builtin_classes! {
    // The object model.
    Type "type" Object,
    NoneType "NoneType" Object,
    NotImplementedType "NotImplementedType" Object,
    Ellipsis "ellipsis" Object,
    Cell "cell" Object,
    Function "function" Object,
    Native "builtin_function_or_method" Object,
    Method "method" Object,
    Module "module" Object,
    Generator "generator" Object,
    Coroutine "coroutine" Object,
    AsyncGenerator "async_generator" Object,
    Property "property" Object,
    StaticMethod "staticmethod" Object,
    ClassMethod "classmethod" Object,
    Super "super" Object,
    Accessor "getset_descriptor" Object,
    Member "member_descriptor" Object,
    TupleField "_tuplegetter" Object,
    SlotWrapper "wrapper_descriptor" Object,
    MappingProxy "mappingproxy" Object,
    ModuleVariables "module_variables" Object,
    Code "code" Object,
    Frame "frame" Object,
    Traceback "traceback" Object,
    CoroutineWrapper "coroutine_wrapper" Object,
    AsyncDefault "anext_awaitable" Object,
    AsyncStep "async_generator_asend" Object,

    // Numbers and text.
    Int "int" Object,
    Bool "bool" Int,
    Float "float" Object,
    Complex "complex" Object,
    Str "str" Object,
    Bytes "bytes" Object,
    ByteArray "bytearray" Object,
    StrIterator "str_iterator" Object,
    BytesIterator "bytes_iterator" Object,
    ByteArrayIterator "bytearray_iterator" Object,

    // Containers and iterators.
    Tuple "tuple" Object,
    List "list" Object,
    Dict "dict" Object,
    Set "set" Object,
    FrozenSet "frozenset" Object,
    Range "range" Object,
    Slice "slice" Object,
    MemoryView "memoryview" Object,
    Enumerate "enumerate" Object,
    Zip "zip" Object,
    Reversed "reversed" Object,
    Map "map" Object,
    Filter "filter" Object,
    DictKeys "dict_keys" Object,
    DictValues "dict_values" Object,
    DictItems "dict_items" Object,
    IndexIterator "iterator" Object,
    CallableIterator "callable_iterator" Object,
    TupleIterator "tuple_iterator" Object,
    ListIterator "list_iterator" Object,
    ListReverseIterator "list_reverseiterator" Object,
    RangeIterator "range_iterator" Object,
    LongRangeIterator "longrange_iterator" Object,
    SetIterator "set_iterator" Object,
    DictKeyIterator "dict_keyiterator" Object,
    DictValueIterator "dict_valueiterator" Object,
    DictItemIterator "dict_itemiterator" Object,
    DictReverseKeyIterator "dict_reversekeyiterator" Object,
    DictReverseValueIterator "dict_reversevalueiterator" Object,
    DictReverseItemIterator "dict_reverseitemiterator" Object,
    GenericAlias "types.GenericAlias" Object,
    Union "typing.Union" Object,

    // Files.
    FileIo "_io.FileIO" Object,
    BufferedReader "_io.BufferedReader" Object,
    BufferedWriter "_io.BufferedWriter" Object,
    BufferedRandom "_io.BufferedRandom" Object,
    TextIoWrapper "_io.TextIOWrapper" Object,

    // Exceptions.
    BaseException "BaseException" Object,
    BaseExceptionGroup "BaseExceptionGroup" BaseException,
    ExceptionGroup "ExceptionGroup" BaseExceptionGroup,
    GeneratorExit "GeneratorExit" BaseException,
    KeyboardInterrupt "KeyboardInterrupt" BaseException,
    SystemExit "SystemExit" BaseException,
    Exception "Exception" BaseException,
    ArithmeticError "ArithmeticError" Exception,
    FloatingPointError "FloatingPointError" ArithmeticError,
    OverflowError "OverflowError" ArithmeticError,
    ZeroDivisionError "ZeroDivisionError" ArithmeticError,
    AssertionError "AssertionError" Exception,
    AttributeError "AttributeError" Exception,
    BufferError "BufferError" Exception,
    EOFError "EOFError" Exception,
    ImportError "ImportError" Exception,
    ModuleNotFoundError "ModuleNotFoundError" ImportError,
    LookupError "LookupError" Exception,
    IndexError "IndexError" LookupError,
    KeyError "KeyError" LookupError,
    MemoryError "MemoryError" Exception,
    NameError "NameError" Exception,
    UnboundLocalError "UnboundLocalError" NameError,
    OSError "OSError" Exception,
    BlockingIOError "BlockingIOError" OSError,
    ChildProcessError "ChildProcessError" OSError,
    ConnectionError "ConnectionError" OSError,
    BrokenPipeError "BrokenPipeError" ConnectionError,
    ConnectionAbortedError "ConnectionAbortedError" ConnectionError,
    ConnectionRefusedError "ConnectionRefusedError" ConnectionError,
    ConnectionResetError "ConnectionResetError" ConnectionError,
    FileExistsError "FileExistsError" OSError,
    FileNotFoundError "FileNotFoundError" OSError,
    InterruptedError "InterruptedError" OSError,
    IsADirectoryError "IsADirectoryError" OSError,
    NotADirectoryError "NotADirectoryError" OSError,
    PermissionError "PermissionError" OSError,
    ProcessLookupError "ProcessLookupError" OSError,
    TimeoutError "TimeoutError" OSError,
    ReferenceError "ReferenceError" Exception,
    RuntimeError "RuntimeError" Exception,
    NotImplementedError "NotImplementedError" RuntimeError,
    PythonFinalizationError "PythonFinalizationError" RuntimeError,
    RecursionError "RecursionError" RuntimeError,
    StopAsyncIteration "StopAsyncIteration" Exception,
    StopIteration "StopIteration" Exception,
    SyntaxError "SyntaxError" Exception,
    IndentationError "IndentationError" SyntaxError,
    TabError "TabError" IndentationError,
    SystemError "SystemError" Exception,
    TypeError "TypeError" Exception,
    ValueError "ValueError" Exception,
    UnicodeError "UnicodeError" ValueError,
    UnicodeDecodeError "UnicodeDecodeError" UnicodeError,
    UnicodeEncodeError "UnicodeEncodeError" UnicodeError,
    UnicodeTranslateError "UnicodeTranslateError" UnicodeError,
    Warning "Warning" Exception,
    BytesWarning "BytesWarning" Warning,
    DeprecationWarning "DeprecationWarning" Warning,
    EncodingWarning "EncodingWarning" Warning,
    FutureWarning "FutureWarning" Warning,
    ImportWarning "ImportWarning" Warning,
    PendingDeprecationWarning "PendingDeprecationWarning" Warning,
    ResourceWarning "ResourceWarning" Warning,
    RuntimeWarning "RuntimeWarning" Warning,
    SyntaxWarning "SyntaxWarning" Warning,
    UnicodeWarning "UnicodeWarning" Warning,
    UserWarning "UserWarning" Warning,

    [library]
    // Collections.
    Array "array.array" Object,
    StringIo "_io.StringIO" Object,
    BytesIo "_io.BytesIO" Object,
    Deque "collections.deque" Object,
    DequeIterator "collections._deque_iterator" Object,
    DequeReverseIterator "collections._deque_reverse_iterator" Object,

    // Iterators.
    Grouper "itertools._grouper" Object,
    Tee "itertools._tee" Object,
    Accumulate "itertools.accumulate" Object,
    Batched "itertools.batched" Object,
    Chain "itertools.chain" Object,
    Combinations "itertools.combinations" Object,
    Multisets "itertools.combinations_with_replacement" Object,
    Compress "itertools.compress" Object,
    Count "itertools.count" Object,
    Cycle "itertools.cycle" Object,
    DropWhile "itertools.dropwhile" Object,
    FilterFalse "itertools.filterfalse" Object,
    GroupBy "itertools.groupby" Object,
    IteratorSlice "itertools.islice" Object,
    Pairwise "itertools.pairwise" Object,
    Permutations "itertools.permutations" Object,
    Product "itertools.product" Object,
    Repeat "itertools.repeat" Object,
    StarMap "itertools.starmap" Object,
    TakeWhile "itertools.takewhile" Object,
    ZipLongest "itertools.zip_longest" Object,

    // Functions and references.
    AttrGetter "operator.attrgetter" Object,
    ItemGetter "operator.itemgetter" Object,
    MethodCaller "operator.methodcaller" Object,
    Partial "functools.partial" Object,
    CachedFunction "functools._lru_cache_wrapper" Object,
    KeyWrapper "functools.KeyWrapper" Object,
    WeakReference "weakref.ReferenceType" Object,

    // Dates and decimals.
    Date "datetime.date" Object,
    DateTime "datetime.datetime" Date,
    Time "datetime.time" Object,
    Duration "datetime.timedelta" Object,
    Zone "datetime.tzinfo" Object,
    FixedZone "datetime.timezone" Zone,
    Decimal "decimal.Decimal" Object,
    DecimalSettings "_decimal.Settings" Object,

    // Text.
    RePattern "re.Pattern" Object,
    ReMatch "re.Match" Object,
    ReScanner "_re.Scanner" Object,
    Random "_random.Random" Object,
    Hash "_hashlib.HASH" Object,
    Struct "_struct.Struct" Object,
    Unpacker "_struct.unpack_iterator" Object,

    // davit's own.
    Image "davit.image.Image" Object,
}
