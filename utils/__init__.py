"""The mathematics of potts-course: arrays in, arrays out. docs/reference.md lists its names."""

from . import _moved

_moved.install()
