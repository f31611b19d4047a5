"""Escapes text for HTML, and reads its character references."""

import re
from typing import Any


def escape(s: str, quote: bool = True) -> str:
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text


def _replace_charref(found: Any) -> str:
    from .entities import html5

    name = found[1]
    if name in html5:
        return html5[name]
    if not name.startswith("#"):
        ends = (end for end in range(len(name), 1, -1) if name[:end] in html5)
        return html5[name[:end]] + name[end:] if (end := next(ends, 0)) else found[0]
    code = int(name[2:].rstrip(";"), 16) if name[1] in "xX" else int(name[1:].rstrip(";"))
    if 0x80 <= code < 0xA0:
        return bytes([code]).decode("cp1252", "ignore") or chr(code)
    if code == 0 or code > 0x10FFFF or 0xD800 <= code < 0xE000:
        return "\ufffd"
    is_control = code < 32 and chr(code) not in "\t\n\f\r" or code == 0x7F
    return "" if is_control or 0xFDD0 <= code < 0xFDF0 or code & 0xFFFE == 0xFFFE else chr(code)


def unescape(s: str) -> str:
    if "&" not in s:
        return s
    return re.sub(r"&((?:#[0-9]+|#[xX][0-9a-fA-F]+|[^\t\n\f <&#;]{1,32});?)", _replace_charref, s)
