"""What the tests over Zenoh share."""

import pytest
import rmw_zenoh


@pytest.fixture
def session():
    with rmw_zenoh.router(), rmw_zenoh.peer() as session:
        yield session
