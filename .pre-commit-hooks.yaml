# The first two always run, since a deleted schema or an edited output matches no filter on schemas.
- id: enumsmith
  name: enumsmith
  description: Regenerate enum tables, and fail if the commit would lack a fresh output.
  entry: enumsmith hook
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: enumsmith-check
  name: enumsmith check
  description: Fail if the commit would lack a fresh output. Writes nothing.
  entry: enumsmith hook --check
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: enumsmith-audit
  name: enumsmith audit
  description: Fail if a hand-written table has drifted from its enum. Writes nothing.
  # A changed enum breaks tables in files that did not change, so the whole tree is read.
  entry: enumsmith audit .
  language: python
  types_or: [c, c++]
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
