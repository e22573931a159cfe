# Gates a sandbox agent or an SDK with cellcheck. Copy this to .github/workflows/ in your own repository, fill in
# `env`, and keep the subjects that you ship. It uses no `vars` or `secrets`, which a fork's pull request lacks.
name: cellcheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  CELLCHECK_URL: https://example.com/cellcheck.git
  CELLCHECK_REF: v0.1.0

jobs:
  gate:
    name: ${{ matrix.subject.name }} on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        subject:
          # Target files for your last release and for this build.
          - name: agent
            released: cellcheck/released.yaml
            candidate: cellcheck/candidate.yaml
          # Your SDK's last release and this checkout, against the reference agent.
          - name: sdk
            released: reference,sdk=e2b-python@2.11.16
            candidate: reference,sdk=e2b-python@./sdk
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Build cellcheck
        run: |
          git clone --depth 1 --branch "$CELLCHECK_REF" "$CELLCHECK_URL" "$RUNNER_TEMP/cellcheck"
          "$RUNNER_TEMP/cellcheck/ci/quickstart" --help
          echo "$RUNNER_TEMP/cellcheck/build/bin" >>"$GITHUB_PATH"
      - name: Gate
        env:
          RELEASED: ${{ matrix.subject.released }}
          CANDIDATE: ${{ matrix.subject.candidate }}
        run: |
          "$RUNNER_TEMP/cellcheck/ci/workflows/gate-release" "$RELEASED" "$CANDIDATE" cellcheck-results
      - name: Summarize
        if: ${{ !cancelled() && hashFiles('cellcheck-results/candidate/report.md') != '' }}
        run: cat cellcheck-results/candidate/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: cellcheck-${{ matrix.subject.name }}-${{ matrix.runner }}
          path: cellcheck-results
