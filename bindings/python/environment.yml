# The tools for test.sh and bench.sh.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - scikit-build-core>=1.0
  - numpy>=2
  - scipy
  - scipy-stubs
  - pytest>=9
  - mypy
  - ruff
