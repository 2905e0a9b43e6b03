name: policylint
description: Check that tools cannot change their sandbox's policy, and that each grant is recorded first.
branding:
  icon: shield
  color: blue

inputs:
  packages:
    description: Package patterns, separated by white space.
    default: ./...
  args:
    description: Flags, separated by white space, such as "-strict -baseline .policylint-baseline.json".
    default: ""
  sarif-file:
    description: If set, the findings are also written to this file as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - name: Build policylint
      shell: bash
      # The job's Go settings describe the code to be linted, not this binary.
      run: |
        env GOOS= GOARCH= GOFLAGS= GOWORK=off GOTOOLCHAIN=auto \
          go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/policylint/" ./cmd/policylint

    - name: Run policylint
      shell: bash
      env:
        WORDS: ${{ inputs.args }} ${{ inputs.packages }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -ra words <<<"${WORDS//$'\n'/ }"
        lint() { "$RUNNER_TEMP/policylint/policylint" -format "$1" "${words[@]}"; }
        if [[ -n $SARIF_FILE ]]; then
          # The second run prints the same findings or errors, and decides the step's status.
          { lint sarif 2>/dev/null || true; } >"$SARIF_FILE"
        fi
        lint github
