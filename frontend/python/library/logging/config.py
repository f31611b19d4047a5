"""Sets up logging from a dictionary or a file."""

import importlib
import logging
import logging.handlers
import sys
from typing import Any

from ._ini import evaluate, read_sections

# What configurations commonly name.
__keep__ = (
    sys.stdout, sys.stderr, logging.StreamHandler, logging.FileHandler, logging.NullHandler,
    logging.Formatter, logging.Filter, logging.handlers.RotatingFileHandler,
    logging.handlers.MemoryHandler,
)  # fmt: skip


def _resolve(name: Any, importer: Any = importlib.import_module) -> Any:
    if not isinstance(name, str):
        return name
    first, *rest = name.split(".")
    try:
        found = importer(first)
        for part in rest:
            found = getattr(found, part)
    except (AttributeError, ImportError) as error:
        raise ValueError(f"Cannot resolve {name!r}: {error}") from error
    return found


def _build(factory: Any, settings: dict[str, Any]) -> Any:
    made = _resolve(factory)(**{key: it for key, it in settings.items() if key.isidentifier()})
    for name, value in settings.get(".", {}).items():
        setattr(made, name, value)
    return made


class _Setup:
    def __init__(self, config: Any, resolve: Any) -> None:
        self._config, self._resolve = config, resolve
        self._made: dict[tuple[str, str], Any] = {}

    def expand(self, value: Any) -> Any:
        """A copy, with what each `ext://` and `cfg://` refers to in its place."""
        if isinstance(value, dict):
            return {key: self.expand(it) for key, it in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self.expand, value))
        if not isinstance(value, str) or not value.startswith(("ext://", "cfg://")):
            return value
        if value.startswith("ext"):
            return self._resolve(value[6:])
        steps, found = value[6:].replace("]", "").replace("[", ".").split("."), self._config
        if len(steps) == 2 and steps[0] in ("formatters", "filters", "handlers"):
            return self.get(steps[0][:-1], steps[1])
        for step in steps:
            found = found[int(step) if step.isdigit() and step not in found else step]
        return self.expand(found)

    def section(self, name: str) -> Any:
        found = self._config.get(name, {})
        return self.expand(found) if isinstance(found, str) else found

    def get(self, kind: str, name: Any) -> Any:
        if not isinstance(name, str):
            return name
        if (kind, name) not in self._made:
            make = {"formatter": self._formatter, "filter": self._filter, "handler": self._handler}
            try:
                self._made[kind, name] = make[kind](
                    name, self.expand(self.section(kind + "s")[name])
                )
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
        factory = self._resolve(settings.pop("()", None) or settings.pop("class"))
        if hasattr(factory, "_from_settings"):
            factory = factory._from_settings
            settings["handlers"] = [self.get("handler", it) for it in settings.get("handlers", ())]
            for key in settings.keys() & ("queue", "listener"):
                part = settings[key]
                is_made = isinstance(part, dict)
                settings[key] = _build(part["()"], part) if is_made else _resolve(part)
        handler = _build(factory, settings)
        handler.set_name(name)
        if common["formatter"]:
            handler.setFormatter(self.get("formatter", common["formatter"]))
        self.screen(handler, common)
        return handler

    def screen(self, target: Any, settings: Any) -> None:
        if settings.get("level") is not None:
            target.setLevel(settings["level"])
        for name in settings.get("filters") or ():
            if not (isinstance(name, str) or callable(name) or hasattr(name, "filter")):
                raise ValueError(f"Unable to add filter {name!r}")
            target.addFilter(self.get("filter", name))


def _retire_others(named: Any, disable: bool) -> None:
    """Resets the existing loggers below the named ones, and may disable the rest."""
    logger: Any
    for name, logger in logging.root.manager.loggerDict.items():
        is_named = any(f"{name}.".startswith(f"{it}.") for it in named)
        logger.disabled = not is_named and disable
        if is_named and name not in named:
            logger.level, logger.handlers, logger.propagate = logging.NOTSET, [], True


class BaseConfigurator:
    importer: Any = staticmethod(importlib.import_module)

    def __init__(self, config: Any) -> None:
        self.config = dict(config)

    def resolve(self, s: str) -> Any:
        return _resolve(s, self.importer)

    def convert(self, value: Any) -> Any:
        return _Setup(self.config, self.resolve).expand(value)


class DictConfigurator(BaseConfigurator):
    def configure(self) -> None:
        _configure(self.config, self.resolve)


dictConfigClass: Any = DictConfigurator


def dictConfig(config: Any) -> None:
    dictConfigClass(config).configure()


def _configure(config: Any, resolve: Any) -> None:
    if "version" not in config:
        raise ValueError("dictionary doesn't specify a version")
    if config["version"] != 1:
        raise ValueError(f"Unsupported version: {config['version']}")
    setup = _Setup(config, resolve)
    loggers = dict(setup.section("loggers"))
    is_fresh = not config.get("incremental", False)
    for name, settings in sorted(setup.section("handlers").items()):
        if is_fresh:
            setup.get("handler", name)
        else:
            setup.screen(logging.getHandlerByName(name), {"level": settings.get("level")})
    if is_fresh:
        _retire_others(loggers, config.get("disable_existing_loggers", True))
    for name, settings in (loggers | ({"": config["root"]} if config.get("root") else {})).items():
        logger = logging.getLogger(name)
        setup.screen(logger, settings if is_fresh else {"level": settings.get("level")})
        logger.propagate = settings.get("propagate", logger.propagate)
        if is_fresh:
            logger.handlers = [setup.get("handler", it) for it in settings.get("handlers", ())]


def _look_up(name: str) -> Any:
    """A name in a file is relative to `logging`, or else absolute."""
    # The compiler does not see the file, so everything that it may name is spelled out.
    handlers = logging.handlers
    _ = handlers.TimedRotatingFileHandler, handlers.WatchedFileHandler
    _ = logging.CRITICAL, logging.ERROR, logging.WARNING, logging.INFO, logging.DEBUG
    is_relative = hasattr(logging, name.partition(".")[0])
    return _resolve(f"logging.{name}" if is_relative else name)


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def fileConfig(
    fname: Any, defaults: Any = None, disable_existing_loggers: bool = True, encoding: Any = None
) -> None:
    sections = read_sections(fname, defaults or {}, encoding)
    formatters, handlers = {}, {}
    for name in _listed(sections["formatters"]["keys"]):
        section = sections[f"formatter_{name}"]
        make = _look_up(section.get("class") or "Formatter")
        extra = {key: evaluate(section[key], _look_up) for key in ["defaults"] if section.get(key)}
        layout = section.get("format"), section.get("datefmt"), section.get("style", "%")
        formatters[name] = make(*layout, **extra)
    for name in _listed(sections["handlers"]["keys"]):
        section = sections[f"handler_{name}"]
        arguments = evaluate(section.get("args", "()"), _look_up)
        keywords = evaluate(section.get("kwargs", "{}"), _look_up)
        handler = handlers[name] = _look_up(section["class"])(*arguments, **keywords)
        handler.set_name(name)
        handler.setLevel(section.get("level", handler.level))
        if section.get("formatter"):
            handler.setFormatter(formatters[section["formatter"]])
    for name, handler in handlers.items():
        if target := sections[f"handler_{name}"].get("target"):
            handler.setTarget(handlers[target])
    keys = [key for key in _listed(sections["loggers"]["keys"]) if key != "root"]
    named = {sections[f"logger_{key}"]["qualname"]: sections[f"logger_{key}"] for key in keys}
    _retire_others(named, disable_existing_loggers)
    for name, section in [("", sections["logger_root"]), *named.items()]:
        logger = logging.getLogger(name)
        logger.setLevel(section.get("level", logger.level))
        logger.propagate = bool(int(section.get("propagate", 1)))
        logger.handlers = [handlers[it] for it in _listed(section["handlers"])]
