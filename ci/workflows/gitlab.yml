# Gates a sandbox agent with cellcheck. Include this in .gitlab-ci.yml in your own repository, where:
#   - the CI variable CELLCHECK_URL holds the git URL of cellcheck, and CELLCHECK_REF a tag of it;
#   - cellcheck/candidate.yaml and cellcheck/released.yaml are target files for your build and last release.
cellcheck:
  image: debian:12
  timeout: 45m
  before_script:
    - apt-get update && apt-get install -y ca-certificates git
    - git clone --depth 1 --branch "$CELLCHECK_REF" "$CELLCHECK_URL" /tmp/cellcheck
    - /tmp/cellcheck/ci/quickstart --help
    - export PATH="/tmp/cellcheck/build/bin:$PATH"
  script:
    # The gate gives the verdict, so only bad usage (status 2) ends the job before it.
    - cellcheck run cellcheck/candidate.yaml --out report || test $? -ne 2
    - cellcheck bench cellcheck/candidate.yaml --vs cellcheck/released.yaml --out report || test $? -ne 2
    - cellcheck gate report
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
