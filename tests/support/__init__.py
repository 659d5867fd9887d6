"""What the tests share. No test module imports another."""

import pytest

pytest.register_assert_rewrite("tests.support")
