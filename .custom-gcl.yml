# `golangci-lint custom`, run in this folder, builds ./custom-gcl with policylint in it.
version: v2.15.0
plugins:
  - module: github.com/policylint/policylint
    import: github.com/policylint/policylint/plugin
    path: .
