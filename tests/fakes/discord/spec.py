"""Checks request bodies against Discord's OpenAPI description, where a copy is at hand."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema_rs import Draft202012Validator

SPEC_FILE = Path(__file__).resolve().parents[4] / "shared" / "specs" / "discord-openapi.json"

# The spec wants string snowflakes. Discord also takes integers, which discord.py always sends here.
_INTEGER_SNOWFLAKES = re.compile(
    r"(\.data)?\.(attachments\.id|allowed_mentions\.(users|roles)|message_reference\.\w+_id|recipient_id)|.*\.emoji\.id"
)


def problems(method, route, body):
    """What the spec holds against `body`; `route` is spelled as in the spec."""
    if not SPEC_FILE.exists():
        return []
    validator, body = _validator(method, route), _normalised(body)
    if validator.is_valid(body):
        return []
    # Where the spec offers alternatives, the deepest error is in the one that was meant.
    error = max(validator.evaluate(body).errors(), key=lambda each: each["instanceLocation"].count("/"))
    return [f"spec: {error['instanceLocation']}: {error['error'][-300:]}"]


@cache
def _spec():
    return json.loads(SPEC_FILE.read_bytes())


@cache
def _validator(method, route):
    operation = _spec()["paths"][route][method.lower()]
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": _spec()["components"]}, offline=True)


def _normalised(value, path=""):
    if isinstance(value, dict):
        return {key: _normalised(item, f"{path}.{key}") for key, item in value.items()}
    if isinstance(value, list):
        return [_normalised(item, path) for item in value]
    if type(value) is int and _INTEGER_SNOWFLAKES.fullmatch(path):
        return str(value)
    return value
