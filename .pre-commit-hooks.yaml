# Any file can be part of a skill, and one skill can take another's prompts, so each hook checks them all.
- id: skilltui-lint
  name: skilltui lint
  description: Find what an agent loses or misreads in the skills
  entry: release/hook.sh lint
  args: [.]
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skilltui-test
  name: skilltui test
  description: Run the skills' trigger tests
  entry: release/hook.sh test --no-ordinary
  args: [.]
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: skilltui-diff
  name: skilltui diff
  description: Stop a commit that makes the skills worse than they are at HEAD
  entry: release/hook.sh diff HEAD
  args: [.]
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
