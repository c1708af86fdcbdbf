name: enumsmith check
description: Fail if a generated enum table is stale, missing or orphaned.
inputs:
  paths:
    description: Schemas or folders of schemas, one a line.
    default: schema
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PATHS: ${{ inputs.paths }}
      run: |
        # The job's environment is left alone, so a self-hosted runner's Python needs its library named.
        export LD_LIBRARY_PATH="$(dirname "$(dirname "$PYTHON")")/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/enumsmith"
        bin="$RUNNER_TEMP/enumsmith/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/enumsmith/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        "$bin/enumsmith" check -- "${paths[@]}"
