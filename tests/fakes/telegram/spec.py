"""Check requests against the machine-readable Bot API specification."""

import json
import re
from functools import cache
from pathlib import Path

from .ephemeral import add_to_spec
from .wire import Upload

REPO_ROOT = Path(__file__).resolve().parents[3]
SPEC_PATH = REPO_ROOT.parent / "shared" / "specs" / "telegram-bot-api.json"

PRIMITIVES = {
    "Boolean": (bool,),
    "Float": (int, float),
    "InputFile": (Upload,),
    "Integer": (int,),
    "String": (str,),
}
# The members of a union are told apart only in prose: "Type of the media, must be photo".
FIXED_VALUE = re.compile(r', (?:must be|always) "?(\w+)"?$')


@cache
def load_spec(path=SPEC_PATH):
    """The specification, or None in a checkout that does not have it alongside."""
    return Spec(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else None


class Spec:
    def __init__(self, document):
        self.methods = document["methods"]
        self.types = document["types"]
        add_to_spec(self.methods, self.types)

    def check_request(self, method, params):
        """Everything wrong with a call of a known method, as a list of sentences."""
        return self._check_fields(params, self.methods[method], method)

    def check_value(self, value, type_name, path):
        mismatch = [f"{path} must be {type_name}, not {value!r:.60}"]
        if type_name in PRIMITIVES:
            # Exact types, because a bool is an int to isinstance.
            return [] if type(value) in PRIMITIVES[type_name] else mismatch
        if type_name.startswith("Array of "):
            if not isinstance(value, list):
                return mismatch
            item_type = type_name.removeprefix("Array of ")
            return [
                problem
                for index, item in enumerate(value)
                for problem in self.check_value(item, item_type, f"{path}[{index}]")
            ]
        definition = self.types[type_name]
        if definition.get("subtypes"):
            return self._check_union(value, definition["subtypes"], path)
        return self._check_fields(value, definition, path) if isinstance(value, dict) else mismatch

    def _check_union(self, value, type_names, path):
        # The nearest miss is most likely the type that was meant.
        return min((self.check_value(value, name, path) for name in type_names), key=len)

    def _check_fields(self, values, definition, path):
        fields = {field["name"]: field for field in definition.get("fields", [])}
        problems = [f"{path}.{name} is an unknown field" for name in values if name not in fields]
        for name, field in fields.items():
            if name in values:
                problems += self._check_union(values[name], field["types"], f"{path}.{name}")
                fixed = FIXED_VALUE.search(field["description"]) if name in ("type", "status") else None
                if fixed and values[name] != fixed[1]:
                    problems.append(f"{path}.{name} must be {fixed[1]!r}, not {values[name]!r}")
            elif field["required"]:
                problems.append(f"{path}.{name} is required")
        return problems
