import os
import signal

import pytest

collect_ignore = ["tests/trusted.py"]  # A contract for import-linter, which the extra `test` does not install.


def pytest_addoption(parser):
    parser.addoption("--sweeps", action="store_true", help="also run the long sweeps")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--sweeps"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("sweep")])
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    """Keep compiled kernels out of the user's own cache."""
    os.environ["NIMBER_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True, scope="session")
def _english():
    """The tests read English, whatever the user's locale."""
    os.environ.pop("LC_ALL", None)
    os.environ["LC_MESSAGES"] = "C"


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and processes that the tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
