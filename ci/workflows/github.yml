# Gates a sandbox agent with cellcheck. Copy this to .github/workflows/ in your own repository, where:
#   - the repository variable CELLCHECK_URL holds the git URL of cellcheck, and CELLCHECK_REF a tag of it;
#   - cellcheck/candidate.yaml and cellcheck/released.yaml are target files for your build and last release.
name: cellcheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  CELLCHECK_URL: ${{ vars.CELLCHECK_URL }}
  CELLCHECK_REF: ${{ vars.CELLCHECK_REF }}

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        shard: [1, 2, 3]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Build cellcheck
        run: |
          git clone --depth 1 --branch "$CELLCHECK_REF" "$CELLCHECK_URL" "$RUNNER_TEMP/cellcheck"
          "$RUNNER_TEMP/cellcheck/ci/quickstart" --help
          echo "$RUNNER_TEMP/cellcheck/build/bin" >>"$GITHUB_PATH"
      # The gate gives the verdict, so only bad usage (status 2) ends a job here.
      - name: Run a shard
        env:
          SHARD: ${{ matrix.shard }}
        run: cellcheck run cellcheck/candidate.yaml --shard "$SHARD/3" --out out || test $? -ne 2
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.runner }}-${{ matrix.shard }}
          path: out/result.json
          if-no-files-found: error

  gate:
    needs: suite
    # A skipped job counts as a pass, so this one runs after a lost shard too, and fails on it.
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Build cellcheck
        run: |
          git clone --depth 1 --branch "$CELLCHECK_REF" "$CELLCHECK_URL" "$RUNNER_TEMP/cellcheck"
          "$RUNNER_TEMP/cellcheck/ci/quickstart" --help
          echo "$RUNNER_TEMP/cellcheck/build/bin" >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-${{ matrix.runner }}-?
          path: shards
      # Hosted runners differ from one job to the next, so both releases are timed here, in turns.
      - name: Time the candidate beside the last release
        run: cellcheck bench cellcheck/candidate.yaml --vs cellcheck/released.yaml --out timings || test $? -ne 2
      - name: Merge
        run: |
          cellcheck report shards/* timings --out report
          cat report/report.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.runner }}
          path: report
      - name: Gate
        run: cellcheck gate report
