"""Prints what a script in Python can rely on, one fact a line. abi.py runs it beside an installed typelib."""
import inspect

import gi

gi.require_version("Netdisc", "1.0")
from gi.repository import Netdisc  # noqa: E402


def parameters(name, function):
    """A line for each, so that a later release can add more. A script may pass one by name or by position."""
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        is_by_name = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"{name}({stars}{parameter.name}{default}){'' if is_by_name else f' at {position}'}"


def members(cls):
    """What our overrides define. abi.py lists the typelib's own methods."""
    ours = [base for base in reversed(cls.__mro__) if base.__module__.startswith("gi.overrides.Netdisc")]
    return {name: value for base in ours for name, value in vars(base).items()
            if not name.startswith("_") or (name.startswith("__") and inspect.isfunction(value))}


def facts(cls):
    yield cls.__name__
    for name, value in members(cls).items():
        function = getattr(value, "__func__", value)
        yield f"{cls.__name__}.{name}"
        if inspect.isfunction(function) and (name in ("__init__", "__new__") or not name.startswith("_")):
            yield from parameters(f"{cls.__name__}.{name}", function)


for public in gi.overrides.Netdisc.__all__:
    print(*facts(getattr(Netdisc, public)), sep="\n")
