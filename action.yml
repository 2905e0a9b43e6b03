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
  new-from-rev:
    description: If set, only findings that this git revision lacks are reported. Give the base commit of a pull request.
    default: ""
  sarif-file:
    description: If set, the findings are also written to this file as SARIF.
    default: ""

runs:
  using: composite
  steps:
    - name: Build policylint
      shell: bash
      # The job's Go settings describe the code to be linted, not this binary. But that code may select a newer Go.
      run: |
        toolchain=auto
        if [[ $(go env GOVERSION || true) =~ ^go1[.0-9a-z]+ ]]; then
          toolchain=${BASH_REMATCH[0]}+auto
        fi
        env GOOS= GOARCH= GOFLAGS= GOWORK=off GOTOOLCHAIN="$toolchain" \
          go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/policylint/" ./cmd/policylint

    - name: Keep policylint's cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/policylint-cache
        key: policylint-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: policylint-${{ runner.os }}-${{ github.job }}-

    - name: Run policylint
      shell: bash
      env:
        WORDS: ${{ inputs.args }} ${{ inputs.packages }}
        REV: ${{ inputs.new-from-rev }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        export POLICYLINT_CACHE=$RUNNER_TEMP/policylint-cache
        read -ra words <<<"${WORDS//$'\n'/ }"
        if [[ -n $REV ]]; then
          # A checkout holds one commit by default.
          if ! git rev-parse --quiet --verify --end-of-options "$REV^{tree}" >/dev/null; then
            git fetch --quiet --no-tags --depth=1 -- origin "${REV#origin/}"
            REV=FETCH_HEAD
          fi
          words+=(-new-from-rev "$REV")
        fi
        # The format comes last, so that none among the arguments replaces it.
        lint() { "$RUNNER_TEMP/policylint/policylint" "${words[@]}" -format "$1"; }
        if [[ -n $SARIF_FILE ]]; then
          # The second run prints the same findings or errors, and decides the step's status.
          sarif=$(lint sarif 2>/dev/null || true)
          if [[ -n $sarif ]]; then
            mkdir -p -- "$(dirname -- "$SARIF_FILE")"
            printf '%s\n' "$sarif" >"$SARIF_FILE"
          fi
        fi
        lint github
