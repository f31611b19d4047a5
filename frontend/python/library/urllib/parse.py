"""Takes URLs apart and puts them together, by RFC 3986."""

from collections import namedtuple
from typing import Any

uses_relative = [
    "",
    *"ftp http https gopher nntp imap wais file shttp mms prospero rtsp rtsps rtspu sftp svn svn+ssh ws wss".split(),
]
uses_netloc = [*uses_relative, *"telnet snews rsync nfs git git+ssh itms-services".split()]
uses_params = [
    "",
    *"ftp hdl prospero http imap https shttp rtsp rtsps rtspu sip sips mms sftp tel".split(),
]

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
# The value of each byte as a hexadecimal digit, or 255.
_HEX = bytes([b"0123456789abcdef".find(bytes([byte]).lower()) % 256 for byte in range(256)])
_CONTROLS = bytes(range(33)).decode()
_escapes: dict[bytes, list[str]] = {}


class _Result:
    """A URL of bytes is handled as text, and its parts are encoded again."""

    __slots__ = ()

    def _like(self, text: str | None) -> Any:
        return text.encode() if text is not None and isinstance(self[0], bytes) else text  # type: ignore[index]

    def encode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return self._make(part.encode(encoding, errors) for part in self)

    def decode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return self._make(part.decode(encoding, errors) for part in self)


class _Located(_Result):
    __slots__ = ()

    def _account(self) -> tuple[str | None, str | None]:
        account, at, _ = _text(self.netloc).rpartition("@")
        name, colon, password = account.partition(":")
        return name if at else None, password if colon else None

    def _address(self) -> tuple[str, str]:
        address = _text(self.netloc).rpartition("@")[2]
        if "[" in address:
            host, _, rest = address.partition("[")[2].partition("]")
            return host, rest.partition(":")[2]
        return address.partition(":")[::2]

    @property
    def username(self) -> Any:
        return self._like(self._account()[0])

    @property
    def password(self) -> Any:
        return self._like(self._account()[1])

    @property
    def hostname(self) -> Any:
        host, percent, zone = self._address()[0].partition("%")
        return self._like(host.lower() + percent + zone or None)

    @property
    def port(self) -> int | None:
        if not (port := self._address()[1]):
            return None
        if not (port.isascii() and port.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {self._like(port)!r}")
        if int(port) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(port)


class SplitResult(namedtuple("SplitResult", "scheme netloc path query fragment"), _Located):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunsplit(self)


class ParseResult(namedtuple("ParseResult", "scheme netloc path params query fragment"), _Located):
    __slots__ = ()

    def geturl(self) -> Any:
        return urlunparse(self)


class DefragResult(namedtuple("DefragResult", "url fragment"), _Result):
    __slots__ = ()

    def geturl(self) -> Any:
        return self.url + self._like("#") + self.fragment if self.fragment else self.url


def _text(value: Any) -> str:
    return value if isinstance(value, str) else value.decode("ascii") if value else ""


def _like(model: Any, result: Any) -> Any:
    return result if isinstance(model, str) else result.encode()


def _split(url: str, allow_fragments: bool = True) -> list[Any]:
    """The five parts. One whose mark is absent is `None`."""
    url = url.lstrip(_CONTROLS).replace("\t", "").replace("\r", "").replace("\n", "")
    scheme, colon, rest = url.partition(":")
    if not (colon and scheme[:1].isalpha() and not scheme.strip(_LETTERS + "+-.")):
        scheme, rest = "", url
    rest, mark, fragment = rest.partition("#") if allow_fragments else (rest, "", "")
    path, question, query = rest.partition("?")
    netloc = None
    if path.startswith("//"):
        netloc, slash, path = path[2:].partition("/")
        path = slash + path
        if ("[" in netloc) != ("]" in netloc):
            raise ValueError("Invalid IPv6 URL")
    return [scheme.lower(), netloc, path, query if question else None, fragment if mark else None]


def _join(scheme: str, netloc: Any, path: str, query: Any, fragment: Any) -> str:
    if netloc is not None or path.startswith("//"):
        path = f"//{netloc or ''}{'/' * (path[:1] not in '/')}{path}"
    marked = [mark + part for mark, part in (("?", query), ("#", fragment)) if part is not None]
    return (scheme and scheme + ":") + path + "".join(marked)


def urlsplit(url: Any, scheme: Any = "", allow_fragments: bool = True) -> SplitResult:
    found, *rest = _split(_text(url), allow_fragments)
    return _like(url, SplitResult(found or _text(scheme), *[part or "" for part in rest]))


def urlparse(url: Any, scheme: Any = "", allow_fragments: bool = True) -> ParseResult:
    scheme, netloc, path, query, fragment = urlsplit(_text(url), scheme, allow_fragments)
    end = path.find(";", path.rfind("/") + 1) if scheme in uses_params else -1
    path, params = (path, "") if end < 0 else (path[:end], path[end + 1 :])
    return _like(url, ParseResult(scheme, netloc, path, params, query, fragment))


def urlunsplit(components: Any) -> Any:
    parts = list(components)
    scheme, netloc, path, query, fragment = map(_text, parts)
    has_host = netloc or scheme and scheme in uses_netloc and path[:1] in "/"
    url = _join(scheme, netloc if has_host else None, path, query or None, fragment or None)
    return url.encode() if any(isinstance(part, bytes) for part in parts) else url


def urlunparse(components: Any) -> Any:
    scheme, netloc, path, params, query, fragment = components
    return urlunsplit(
        (scheme, netloc, path + _like(path, ";") + params if params else path, query, fragment)
    )


def urldefrag(url: Any) -> DefragResult:
    scheme, netloc, path, query, fragment = _split(_text(url))
    whole = _text(url) if fragment is None else _join(scheme, netloc, path, query, None)
    return _like(url, DefragResult(whole, fragment or ""))


def urljoin(base: Any, url: Any, allow_fragments: bool = True) -> Any:
    if not base or not url:
        return base or url
    home, host, folder, old_query, _ = _split(_text(base), allow_fragments)
    scheme, netloc, path, query, fragment = _split(_text(url), allow_fragments)
    if (scheme or home) != home or home not in uses_relative:
        return url
    if netloc or not path:
        path, query = (path, query) if netloc else (folder, old_query if query is None else query)
        return _like(base, _join(home, netloc or host, path, query, fragment))
    names = path.split("/")
    if not path.startswith("/"):
        names = (folder.split("/")[:-1] if folder else [""]) + names
        names[1:-1] = [name for name in names[1:-1] if name]
    kept: list[str] = []
    for name in names:
        if name == "..":
            del kept[-1:]
        elif name != ".":
            kept.append(name)
    kept += [""] * (names[-1] in (".", ".."))
    return _like(base, _join(home, host, "/".join(kept) or "/", query, fragment))


def quote_from_bytes(bs: Any, safe: Any = "/") -> str:
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    safe = safe.encode("ascii", "ignore") if isinstance(safe, str) else bytes(safe)
    if safe not in _escapes:
        kept = f"{_LETTERS}_.-~".encode() + safe
        _escapes[safe] = [chr(it) if it < 128 and it in kept else f"%{it:02X}" for it in range(256)]
    table = _escapes[safe]
    return "".join([table[byte] for byte in bs])


def quote(string: Any, safe: Any = "/", encoding: Any = None, errors: Any = None) -> str:
    if isinstance(string, str):
        string = string.encode(encoding or "utf-8", errors or "strict")
    elif encoding is not None or errors is not None:
        raise TypeError(
            f"quote() doesn't support '{'encoding' if encoding else 'errors'}' for bytes"
        )
    return quote_from_bytes(string, safe)


def quote_plus(string: Any, safe: Any = "", encoding: Any = None, errors: Any = None) -> str:
    return quote(string, safe + _like(safe, " "), encoding, errors).replace(" ", "+")


def unquote_to_bytes(string: Any) -> bytes:
    text, data, at = string.encode() if isinstance(string, str) else bytes(string), bytearray(), 0
    while at < len(text):
        byte, at = text[at], at + 1
        if byte == ord("%") and at + 1 < len(text) and _HEX[text[at]] | _HEX[text[at + 1]] < 16:
            byte, at = _HEX[text[at]] << 4 | _HEX[text[at + 1]], at + 2
        data.append(byte)
    return bytes(data)


def unquote(string: Any, encoding: Any = "utf-8", errors: Any = "replace") -> str:
    if isinstance(string, str) and ("%" not in string or not string.isascii()):
        import re

        def decode(run: Any) -> str:
            return unquote(run[0], encoding, errors)

        return re.sub("[\0-\x7f]+", decode, string) if "%" in string else string
    return unquote_to_bytes(string).decode(encoding or "utf-8", errors or "replace")


def unquote_plus(string: str, encoding: Any = "utf-8", errors: Any = "replace") -> str:
    return unquote(string.replace("+", " "), encoding, errors)


def parse_qsl(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: Any = "&",
) -> list[tuple[Any, Any]]:
    if not separator or not isinstance(separator, (str, bytes)):
        raise ValueError("Separator must be of type string or bytes.")
    if isinstance(qs, (bytes, bytearray)):
        options = keep_blank_values, strict_parsing, "latin-1", errors, max_num_fields, separator
        found = parse_qsl(qs.decode("latin-1"), *options)
        return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in found]
    fields, pairs = qs.split(_text(separator)) if qs else [], []
    if max_num_fields is not None and len(fields) > max_num_fields:
        raise ValueError("Max number of fields exceeded")
    for field in fields:
        name, equals, value = field.partition("=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field!r}")
        if value or field and keep_blank_values:
            pairs.append(
                (unquote_plus(name, encoding, errors), unquote_plus(value, encoding, errors))
            )
    return pairs


def parse_qs(qs: Any, *options: Any, **named: Any) -> dict[Any, list[Any]]:
    values: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, *options, **named):
        values.setdefault(name, []).append(value)
    return values


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: Any = "",
    encoding: Any = None,
    errors: Any = None,
    quote_via: Any = quote_plus,
) -> str:
    def show(value: Any) -> str:
        if isinstance(value, bytes):
            return quote_via(value, safe)
        return quote_via(str(value), safe, encoding, errors)

    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or query and not isinstance(query[0], tuple):
        raise TypeError("not a valid non-string sequence or mapping object")
    fields = []
    for name, value in query:
        is_many = doseq and hasattr(value, "__len__") and not isinstance(value, (str, bytes))
        fields += [f"{show(name)}={show(it)}" for it in (value if is_many else [value])]
    return "&".join(fields)
