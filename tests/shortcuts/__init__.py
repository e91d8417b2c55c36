"""Keeps the suite quick, by skipping work that would be the same in every test or that no test looks at.

The marker `no_shortcuts` turns them off for one test, and PLAYHALL_TEST_NO_SHORTCUTS=1 for all.
"""

import os
import ssl
from functools import cache

import pytest

from . import child, known_rows, pictures, states, stores

shared_ssl_context = cache(ssl.create_default_context)  # Each new one reads all the root certificates.


@pytest.fixture(autouse=True)
def shortcuts(request):
    with pytest.MonkeyPatch.context() as patch:
        if not (
            request.node.get_closest_marker("no_shortcuts") or os.environ.get("PLAYHALL_TEST_NO_SHORTCUTS")
        ):
            patch.setattr(ssl, "create_default_context", shared_ssl_context)
            stores.install(patch)
            pictures.install(patch)
            child.install(patch)
            states.install(patch)
            known_rows.install(patch)
        yield
