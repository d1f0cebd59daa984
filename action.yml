name: toolcat
description: Lint an LLM tool catalog, and show what a pull request breaks and costs. It needs only `contents:read`.

inputs:
  catalog:
    description: The catalog's folder or file.
    default: catalog
  base:
    description: The branch, tag or commit to compare with. Without one, the catalog is only checked.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on-changes:
    description: Kinds of change that also fail, separated by commas, such as effect-raised.
    default: ""
  allow-label:
    description: The pull request label that accepts breaking changes.
    default: breaking-tool-change
  fail-on:
    description: The least level of finding that fails the job, error or warning.
    default: error

runs:
  using: composite
  steps:
    - name: Install toolcat
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/install.sh"
    - name: Check the catalog, and compare it with the base
      shell: bash
      env:
        CATALOG: ${{ inputs.catalog }}
        BASE: ${{ inputs.base }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_ON_CHANGES: ${{ inputs.fail-on-changes }}
        ALLOW_BREAKING: ${{ contains(github.event.pull_request.labels.*.name, inputs.allow-label) }}
      run: bash "$GITHUB_ACTION_PATH/scripts/review.sh"
