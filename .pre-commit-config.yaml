# The hook of .pre-commit-hooks.yaml, run from this checkout so that a changed template counts too.
default_install_hook_types: [pre-commit, pre-merge-commit]
repos:
  - repo: local
    hooks:
      - id: enumsmith
        name: enumsmith
        entry: .venv/bin/enumsmith hook
        language: system
        always_run: true
        pass_filenames: false
