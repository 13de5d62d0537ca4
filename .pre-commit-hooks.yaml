# Each needs gander on PATH: pre-commit's Rust support cannot install one package out of a workspace.

- id: gander
  name: gander check
  description: Type-checks every Go module of the repository.
  entry: gander check
  language: system
  # A change can break any package that imports it, and pre-commit does not mention files that were deleted.
  always_run: true
  pass_filenames: false

- id: gander-lint
  name: gander lint
  description: Type-checks and lints every Go module of the repository.
  entry: gander lint
  language: system
  always_run: true
  pass_filenames: false

- id: gander-fmt
  name: gander fmt
  description: Formats the Go files of the commit.
  entry: gander fmt
  language: system
  types: [go]
  # Gander formats any file that is named, and these are not the project's to format.
  exclude: (^|/)(vendor|testdata)/
  require_serial: true
