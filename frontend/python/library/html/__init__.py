"""Escapes text for HTML."""


def escape(s: str, quote: bool = True) -> str:
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text
