import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    """Keep compiled kernels out of the user's own cache."""
    os.environ["NIMBER_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True, scope="session")
def _english():
    """The tests read English, whatever the user's locale."""
    os.environ.pop("LC_ALL", None)
    os.environ["LC_MESSAGES"] = "C"
