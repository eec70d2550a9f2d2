name: skilltui
description: Lint Agent Skills, run their trigger tests, and fail a change that makes them worse
branding:
  icon: check-square
  color: purple

inputs:
  checks:
    description: Any of lint, test and diff. With none, skilltui is only installed, for later steps
    default: lint test diff
  path:
    description: Skills, folders of skills, plugins or marketplaces, one a line
    default: .
  working-directory:
    description: The folder that the paths start from
    default: .
  agent:
    description: claude, codex, gemini, opencode or copilot
    default: claude
  strict:
    description: Whether a warning fails lint and diff, as an error does
    default: "false"
  threshold:
    description: The share of each skill's trigger tests that must pass
    default: "0.8"
  base:
    description: The revision that diff compares with. By default, what the pull request or the push builds on
  version:
    description: The release to install, such as 0.2.0. By default, that of the Action itself
  release:
    description: The URL that the release's files are under, as for a mirror. It takes the place of version
  sha256:
    description: The checksum that the archive must have; list one for each system. By default, the release's own

runs:
  using: composite
  steps:
    # Values reach the script as variables, so none can become a command.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/release/action.sh"
      env:
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASE: ${{ inputs.release }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        BEFORE_PUSH: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
