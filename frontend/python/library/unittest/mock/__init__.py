"""Objects that stand in for others and record their use, and putting them in place."""

from ._calls import ANY, DEFAULT, call, sentinel
from ._mocks import (
    AsyncMock,
    InvalidSpecError,
    MagicMock,
    Mock,
    NonCallableMagicMock,
    NonCallableMock,
    PropertyMock,
    seal,
)
from ._patching import patch
from ._specs import create_autospec, mock_open

FILTER_DIR = True
