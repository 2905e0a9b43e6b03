# A golangci-lint config that enables policylint. It needs the binary that .custom-gcl.yml builds.
version: "2"

linters:
  default: none
  enable:
    - policylint
  settings:
    custom:
      policylint:
        type: module
        description: Checks that tools cannot change their sandbox's policy, and that each grant is recorded first.

# The defaults would hide a second finding on a line, and all but three with the same message.
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
