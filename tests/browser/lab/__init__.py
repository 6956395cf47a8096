"""The tests that share one page of JupyterLab. test_jupyterlab.py collects them."""

from pkgutil import iter_modules

import pytest

pytest.register_assert_rewrite(*(module.name for module in iter_modules(__path__, f"{__name__}.")))
