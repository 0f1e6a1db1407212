"""All else is in pyproject.toml.

setuptools would keep build/ and pack whatever is left in it, such as a later version's migrations.
"""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as scratch:
    setup(options={"build": {"build_base": scratch}})
