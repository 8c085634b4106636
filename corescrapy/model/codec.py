"""The model to plain JSON values, and back."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache, partial
from operator import attrgetter
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import orjson

from corescrapy.model.record import FIELD_TYPES, Record

T = TypeVar("T")
Decoder = Callable[[Any], Any]
WrongType = tuple[str, str]  # the path within a value, and what must be there
TypeCheck = Callable[[Any], WrongType | None]

PUBLIC_FIELDS = tuple(FIELD_TYPES)
public_values = attrgetter(*PUBLIC_FIELDS)


def public(record: Record) -> dict[str, Any]:
    """The exported fields. Nested dataclasses stay as they are: orjson writes them."""
    return dict(zip(PUBLIC_FIELDS, public_values(record), strict=True))


def plain(value: object) -> dict[str, Any]:
    """A dataclass or a dict, as JSON values that share nothing with it."""
    values: dict[str, Any] = orjson.loads(orjson.dumps(value))
    return values


def decode(kind: type[T], values: Mapping[str, Any]) -> T:
    """Builds a dataclass from JSON values. Keys that it has no field for are passed over."""
    return kind(**decode_fields(kind, values))


def decode_fields(kind: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Some of a dataclass's fields, from JSON values to their declared types."""
    names, decoders = _field_decoders(kind)
    known = dict(values) if names.issuperset(values) else {name: values[name] for name in values if name in names}
    for name, decoder in decoders:
        if (value := known.get(name)) is not None:
            known[name] = decoder(value)
    return known


@cache
def _field_decoders(kind: type) -> tuple[frozenset[str], list[tuple[str, Decoder]]]:
    """The names of all its fields, and those that need decoding."""
    hints = get_type_hints(kind)
    return frozenset(hints), [(name, decoder) for name, hint in hints.items() if (decoder := _decoder(hint))]


def _decoder(hint: Any) -> Decoder | None:
    """None where the JSON value is already of the right type."""
    container, arguments = get_origin(hint), get_args(hint)
    if container is UnionType:
        return _decoder(arguments[0])
    if container is list and (each := _decoder(arguments[0])):
        return lambda values: list(map(each, values))
    if container is dict and (each_value := _decoder(arguments[1])):
        return lambda values: {key: each_value(value) for key, value in values.items()}
    if isinstance(hint, type) and is_dataclass(hint):
        return partial(decode, hint)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return hint
    return None


def type_error(hint: Any, value: Any, path: str = "") -> str | None:
    """Why JSON from outside cannot be decoded as this type; None if it can."""
    fault = _check(hint)(value)
    return fault and f"`{(path + fault[0]).lstrip('.')}` must be {fault[1]}"


@cache
def _check(hint: Any) -> TypeCheck:
    container, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return lambda value: None
    if container is UnionType:
        given = _check(arguments[0])
        return lambda value: None if value is None else given(value)
    expected = dict if is_dataclass(hint) else container or (str if issubclass(hint, Enum) else hint)
    wrong_type = "", _JSON_NAMES[expected]
    if expected is hint:
        return lambda value: None if type(value) is expected else wrong_type
    within = (
        _check_of_items(arguments[-1]) if container else _check_of_fields(hint) if expected is dict else _among(hint)
    )
    return lambda value: within(value) if type(value) is expected else wrong_type


def _check_of_items(hint: Any) -> TypeCheck:
    check = _check(hint)

    def first_fault(values: Any) -> WrongType | None:
        for place, value in values.items() if isinstance(values, dict) else enumerate(values):
            if fault := check(value):
                return (f".{place}" if isinstance(values, dict) else f"[{place}]") + fault[0], fault[1]
        return None

    return first_fault


def _check_of_fields(kind: Any) -> TypeCheck:
    hints = FIELD_TYPES if kind is Record else get_type_hints(kind)
    checks = {name: _check(hint) for name, hint in hints.items()}
    required = dict.fromkeys(f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING)

    def first_fault(values: Any) -> WrongType | None:
        for name, value in (required | values).items():
            if name in checks and (fault := checks[name](value)):
                return f".{name}{fault[0]}", fault[1]
        return None

    return first_fault


def _among(kind: type[Enum]) -> TypeCheck:
    names = [member.value for member in kind]
    return lambda value: None if value in names else ("", f"one of {', '.join(names)}")


_JSON_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
