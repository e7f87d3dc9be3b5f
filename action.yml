name: skillhub scan
description: Scan the agent skills that a change touches. Needs no checkout, and runs nothing from the repository outside a sandbox.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folders that hold the skills, one to a line.
    default: .
  fail-on:
    description: review, incomplete, block or never. Overrides skillhub.toml.
    default: ""
  osv-api:
    description: Whether to check dependencies with the OSV API.
    default: "false"
  sandbox:
    description: Whether to also run each skill in a sandbox. The Action sets it up.
    default: "false"
  sandbox-backend:
    description: bubblewrap or docker.
    default: bubblewrap
  sandbox-runtime:
    description: With docker, the runtime, such as runsc.
    default: ""
  sandbox-image:
    description: With docker, an image that the runner has. Without it, one is built.
    default: ""
  sandbox-deps:
    description: Whether to install each skill's Python and npm packages for its run.
    default: "false"
  sandbox-seconds:
    description: How long each skill may run in the sandbox.
    default: ""
  comment:
    description: Whether to keep the report in a comment on the pull request.
    default: "true"
  upload-sarif:
    description: What goes to code scanning. auto (scans of the whole registry), true (pull requests too) or false.
    default: auto
  token:
    description: Fetches the commits, writes the comment and uploads SARIF.
    default: ${{ github.token }}

outputs:
  reports:
    description: The folder with report.json, report.sarif, report.md, report.html and report.xml (JUnit).
    value: ${{ steps.scan.outputs.reports }}

# Every step keeps out of the workspace, and -I keeps Python from importing from where it starts.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    # By path: the name skillhub on the package index belongs to another project.
    - id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$(mktemp -d "$RUNNER_TEMP/skillhub-venv.XXXXXX")"
        "$PYTHON" -I -m venv "$venv"
        "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$venv/bin/python" >> "$GITHUB_OUTPUT"

    - id: scan
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OSV_API: ${{ inputs.osv-api }}
        INPUT_SANDBOX: ${{ inputs.sandbox }}
        INPUT_SANDBOX_BACKEND: ${{ inputs.sandbox-backend }}
        INPUT_SANDBOX_RUNTIME: ${{ inputs.sandbox-runtime }}
        INPUT_SANDBOX_IMAGE: ${{ inputs.sandbox-image }}
        INPUT_SANDBOX_DEPS: ${{ inputs.sandbox-deps }}
        INPUT_SANDBOX_SECONDS: ${{ inputs.sandbox-seconds }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: exec "$PYTHON" -I "$GITHUB_ACTION_PATH/ci/action"
