# The hooks take files of any type, since a robots.txt that is not text is what they look for.

- id: robotscope
  name: robotscope
  description: Scan each robots.txt, with a robotscope that pre-commit compiles once.
  language: rust
  entry: robotscope scan --full --fail-on error
  files: (^|/)robots\.txt$

- id: robotscope-system
  name: robotscope
  description: Scan each robots.txt, with the robotscope on PATH.
  language: system
  entry: robotscope scan --full --fail-on error
  files: (^|/)robots\.txt$
