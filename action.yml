name: robotscope
description: Scan a robots.txt, and show what a change to it means for crawlers
branding:
  icon: search
  color: green

inputs:
  path:
    description: The robots.txt, as a path from the repository's root or as a URL
    default: robots.txt
  fail-on:
    description: The least severity that fails the step, one of error, warning and note
    default: error
  ignore:
    description: Finding codes to silence, separated by commas
    default: ""
  base:
    description: A branch or commit. The step fails if the file means something else there
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF
    default: ""

runs:
  using: composite
  steps:
    - name: Install robotscope
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - name: Check the robots.txt
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/check"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
