"""Fills in a command or a modal as Discord's app does, refusing what the app would refuse."""

import math

from .components import LABEL, ROW, TEXT_INPUT, of_type

SUBCOMMAND, GROUP, STRING, INTEGER, BOOLEAN, USER, CHANNEL, MENTIONABLE, NUMBER = 1, 2, 3, 4, 5, 6, 7, 9, 10


def command_data(commands, path, values, focused=None):
    name, *subcommands = path.split()
    node = command = _named(commands, name)
    resolved = {}
    data = parent = {"id": command["id"], "type": 1, "name": name}
    for subcommand in subcommands:
        node = _named(node.get("options") or [], subcommand)
        child = {"type": node["type"], "name": subcommand}
        parent["options"] = [child]
        parent = child

    declared = node.get("options") or []
    for option in declared:
        if option["type"] in (SUBCOMMAND, GROUP):
            raise ValueError(f"/{path} needs a subcommand")
        if option.get("required") and option["name"] not in values and not focused:
            raise ValueError(f"/{path} needs {option['name']!r}")
    parent["options"] = [
        _filled(_named(declared, key), value, resolved, key == focused) for key, value in values.items()
    ]
    return data | ({"resolved": resolved} if resolved else {})


def modal_data(modal, values):
    inputs = {field["custom_id"]: field for field in of_type(TEXT_INPUT, modal["components"])}
    if unknown := values.keys() - inputs.keys():
        raise ValueError(f"no inputs {sorted(unknown)} among {list(inputs)}")
    return {
        "custom_id": modal["custom_id"],
        "components": [_submitted(component, values) for component in modal["components"]],
    }


def _named(entries, name):
    for entry in entries:
        if entry["name"] == name:
            return entry
    raise ValueError(f"no {name!r} among {[entry['name'] for entry in entries]}")


def _filled(option, value, resolved, focused):
    kind, name = option["type"], option["name"]
    entry = {"type": kind, "name": name}
    if focused:
        return entry | {"value": str(value), "focused": True}
    if kind in (USER, MENTIONABLE):
        member = value.payload()
        resolved.setdefault("users", {})[str(value.id)] = member.pop("user")
        resolved.setdefault("members", {})[str(value.id)] = member
        return entry | {"value": str(value.id)}
    if kind == CHANNEL:
        resolved.setdefault("channels", {})[str(value.id)] = value.payload() | {"permissions": "0"}
        return entry | {"value": str(value.id)}

    value = {STRING: str, INTEGER: int, NUMBER: float, BOOLEAN: _boolean}[kind](value)
    choices = [choice["value"] for choice in option.get("choices") or []]
    if choices and value not in choices:
        raise ValueError(f"{name} must be one of {choices}")
    if kind == STRING:
        _check_range(f"length of {name}", len(value), option.get("min_length"), option.get("max_length"))
    else:
        _check_range(name, value, option.get("min_value"), option.get("max_value"))
    return entry | {"value": value}


def _boolean(value):
    return {"true": True, "false": False}[str(value).lower()]


def _submitted(component, values):
    kind = component["type"]
    if kind == ROW:
        return {"type": kind, "components": [_submitted(item, values) for item in component["components"]]}
    if kind == LABEL:
        return {"type": kind, "component": _submitted(component["component"], values)}
    if kind != TEXT_INPUT:
        return {"type": kind}
    custom_id = component["custom_id"]
    text = values.get(custom_id, component.get("value") or "")
    if text or component.get("required", True):
        least, most = component.get("min_length") or 1, component.get("max_length") or 4000
        _check_range(f"length of {custom_id}", len(text), least, most)
    return {"type": kind, "custom_id": custom_id, "value": text}


def _check_range(what, number, least, most):
    least = -math.inf if least is None else least
    most = math.inf if most is None else most
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}")
