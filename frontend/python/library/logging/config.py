"""Sets up logging from a dictionary."""

import importlib
import logging
import logging.handlers
import sys
from typing import Any

# What configurations commonly name.
__keep__ = (
    sys.stdout, sys.stderr, logging.StreamHandler, logging.FileHandler, logging.NullHandler,
    logging.Formatter, logging.Filter, logging.handlers.RotatingFileHandler,
    logging.handlers.MemoryHandler,
)  # fmt: skip


def _resolve(name: Any) -> Any:
    if not isinstance(name, str):
        return name
    first, *rest = name.split(".")
    try:
        found = importlib.import_module(first)
        for part in rest:
            found = getattr(found, part)
    except (AttributeError, ImportError) as error:
        raise ValueError(f"Cannot resolve {name!r}: {error}") from error
    return found


def _build(factory: Any, settings: dict[str, Any]) -> Any:
    attributes = settings.pop(".", {})
    for key, value in settings.items():
        if isinstance(value, str) and value.startswith("ext://"):
            settings[key] = _resolve(value.removeprefix("ext://"))
    made = _resolve(factory)(**settings)
    for name, value in attributes.items():
        setattr(made, name, value)
    return made


class _Setup:
    def __init__(self, config: Any) -> None:
        self._config = config
        self._made: dict[tuple[str, str], Any] = {}

    def get(self, kind: str, name: Any) -> Any:
        if not isinstance(name, str):
            return name
        if (kind, name) not in self._made:
            make = {"formatter": self._formatter, "filter": self._filter, "handler": self._handler}
            try:
                self._made[kind, name] = make[kind](name, dict(self._config[kind + "s"][name]))
            except Exception as error:
                raise ValueError(f"Unable to configure {kind} {name!r}") from error
        return self._made[kind, name]

    def _formatter(self, name: str, settings: dict[str, Any]) -> Any:
        if "format" in settings:
            settings["fmt"] = settings.pop("format")
        return _build(
            settings.pop("()", None) or settings.pop("class", logging.Formatter), settings
        )

    def _filter(self, name: str, settings: dict[str, Any]) -> Any:
        return _build(settings.pop("()", logging.Filter), settings)

    def _handler(self, name: str, settings: dict[str, Any]) -> Any:
        common = {key: settings.pop(key, None) for key in ("formatter", "level", "filters")}
        if "target" in settings:
            settings["target"] = self.get("handler", settings["target"])
        handler = _build(settings.pop("()", None) or settings.pop("class"), settings)
        handler.set_name(name)
        if common["formatter"]:
            handler.setFormatter(self.get("formatter", common["formatter"]))
        self.screen(handler, common)
        return handler

    def screen(self, target: Any, settings: Any) -> None:
        if settings.get("level") is not None:
            target.setLevel(settings["level"])
        for name in settings.get("filters") or ():
            target.addFilter(self.get("filter", name))


def dictConfig(config: Any) -> None:
    if "version" not in config:
        raise ValueError("dictionary doesn't specify a version")
    if config["version"] != 1:
        raise ValueError(f"Unsupported version: {config['version']}")
    setup, loggers = _Setup(config), dict(config.get("loggers", {}))
    is_fresh = not config.get("incremental", False)
    for name, settings in sorted(config.get("handlers", {}).items()):
        if is_fresh:
            setup.get("handler", name)
        else:
            setup.screen(logging.getHandlerByName(name), {"level": settings.get("level")})
    logger: Any
    for name, logger in logging.root.manager.loggerDict.items() if is_fresh else ():
        is_named = any(f"{name}.".startswith(f"{it}.") for it in loggers)
        logger.disabled = not is_named and config.get("disable_existing_loggers", True)
        if is_named and name not in loggers:
            logger.level, logger.handlers, logger.propagate = logging.NOTSET, [], True
    for name, settings in (loggers | ({"": config["root"]} if config.get("root") else {})).items():
        logger = logging.getLogger(name)
        setup.screen(logger, settings if is_fresh else {"level": settings.get("level")})
        logger.propagate = settings.get("propagate", logger.propagate)
        if is_fresh:
            logger.handlers = [setup.get("handler", it) for it in settings.get("handlers", ())]
