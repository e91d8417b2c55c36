"""Tests for a game: `Conformance` is what every game must do, and a `Bench` plays one match with no storage.

`pytest --pyargs bots.api.testing` holds every installed game from another package to the suite.
"""

import pytest

pytest.register_assert_rewrite("bots.api.testing.conformance")  # So that a failure shows its values.

from bots.api.testing.bench import Bench  # noqa: E402
from bots.api.testing.conformance import Conformance  # noqa: E402

__all__ = ["Bench", "Conformance"]
