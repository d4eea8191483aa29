"""Lists the packages, because pyproject.toml cannot both search for some and rename another."""

from setuptools import find_namespace_packages, setup

found = find_namespace_packages(
    include=["conformance*", "reference*", "fixtures*"], exclude=["*__pycache__*"]
)
setup(packages=[name.replace("fixtures", "conformance_fixtures", 1) for name in found])
