- id: gander
  name: gander check
  description: Type-checks the Go module. Needs gander on PATH.
  entry: gander check
  # pre-commit's Rust support cannot install one package out of a workspace.
  language: system
  files: '(\.go|(^|/)go\.(mod|sum|work))$'
  # A change can break any package that imports it, so everything is checked.
  pass_filenames: false
