# Gates a sandbox agent or an SDK with cellcheck. Include this in .gitlab-ci.yml in your own repository, fill in
# `variables`, and keep the subjects that you ship.
cellcheck:
  image: debian:12
  timeout: 45m
  variables:
    CELLCHECK_URL: https://example.com/cellcheck.git
    CELLCHECK_REF: v0.1.0
  parallel:
    matrix:
      # Target files for your last release and for this build.
      - RELEASED: cellcheck/released.yaml
        CANDIDATE: cellcheck/candidate.yaml
      # Your SDK's last release and this checkout, against the reference agent.
      - RELEASED: reference,sdk=e2b-python@2.11.16
        CANDIDATE: reference,sdk=e2b-python@./sdk
  before_script:
    - apt-get update && apt-get install -y ca-certificates git
    - git clone --depth 1 --branch "$CELLCHECK_REF" "$CELLCHECK_URL" /tmp/cellcheck
    - /tmp/cellcheck/ci/quickstart --help
    - export PATH="/tmp/cellcheck/build/bin:$PATH"
  script:
    - /tmp/cellcheck/ci/workflows/gate-release "$RELEASED" "$CANDIDATE" cellcheck-results
  artifacts:
    when: always
    paths: [cellcheck-results]
    reports:
      junit: cellcheck-results/candidate/junit.xml
