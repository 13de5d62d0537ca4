# Each needs gander on PATH: pre-commit's Rust support cannot install one package out of a workspace.

- id: gander
  name: gander check
  description: Type-checks every Go module of the repository.
  entry: gander check
  language: system
  # A change can break any package that imports it, and pre-commit does not mention files that were deleted.
  always_run: true
  pass_filenames: false
