# Add to .gitlab-ci.yml, and fill in OWNER and COMMIT.
# This job runs no skill. --sandbox needs user namespaces, which an unprivileged container lacks:
# see "GitLab" in skillhub's docs/ci.md.
skillhub:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "schedule"
  # No cache, artifact or before_script of the project's reaches this job.
  inherit:
    default: false
  dependencies: []
  variables:
    SKILLHUB_SOURCE: git+https://github.com/OWNER/skillhub@COMMIT
    SKILLHUB_PATH: .
    # The script fetches for itself, so that no .gitattributes can alter what is scanned.
    GIT_STRATEGY: none
  script:
    - |
      work="$(mktemp -d)"
      cd "$work"
      python3 -I -m venv venv
      venv/bin/python -I -m pip install --quiet "$SKILLHUB_SOURCE"
      export PATH="$work/venv/bin:$PATH"
    - |
      cd "$(mktemp -d)"
      git init --quiet --template=
      mkdir .git/info
      echo '* -filter -text -ident -working-tree-encoding' > .git/info/attributes
      git fetch --quiet --no-tags "$CI_REPOSITORY_URL" "$CI_COMMIT_SHA"
      git checkout --quiet --detach FETCH_HEAD
      set --
      if [ -n "${CI_MERGE_REQUEST_IID:-}" ]; then
        # Scan the merge with the target branch as it is now: an old branch holds an old policy.
        target="${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
        git fetch --quiet --no-tags "$target" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        git checkout --quiet --detach FETCH_HEAD
        set -- --changed-since "$(git rev-parse HEAD)"
        git -c user.name=skillhub -c user.email=skillhub@example.invalid \
          merge --quiet --no-ff --no-edit "$CI_COMMIT_SHA"
      fi
      if [ "$(realpath -m -- "$SKILLHUB_PATH")" != "$(realpath -ms -- "$SKILLHUB_PATH")" ]; then
        echo "SKILLHUB_PATH leads through a symbolic link" >&2
        exit 2
      fi
      reports="$CI_PROJECT_DIR/skillhub-reports"
      rm -rf "$reports"
      mkdir -p "$reports"
      skillhub scan "$@" --no-cache --report "junit=$reports/report.xml" \
        --report "html=$reports/report.html" -- "$SKILLHUB_PATH"
  artifacts:
    when: always
    expose_as: skillhub report
    paths: [skillhub-reports/report.html]
    reports:
      junit: skillhub-reports/report.xml
