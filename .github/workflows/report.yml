# Builds the report every night, on each push, and on request.
# In a public repository, GitHub stops the schedule after 60 days without activity.
# In the repository's settings, set the Actions variable REPORTGEN_SOURCE to where pip finds reportgen,
# such as git+https://HOST/OWNER/reportgen.git@COMMIT. The name on PyPI belongs to another project.
name: report

on:
  schedule:
    - cron: "17 3 * * *"
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  report:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      REPORTGEN_SOURCE: ${{ vars.REPORTGEN_SOURCE || '.' }}
      REPORTGEN_CACHE: .reportgen_cache
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/pip
            .reportgen_cache
          # A key is saved only once, and a library's release changes what is worth saving.
          key: reportgen-${{ github.run_id }}
          restore-keys: reportgen-
      - name: Install reportgen
        run: |
          if [ "$REPORTGEN_SOURCE" = . ] && [ ! -f reportgen/cli.py ]; then
            echo "::error::Set the Actions variable REPORTGEN_SOURCE to reportgen's git URL."
            exit 1
          fi
          pip install "$REPORTGEN_SOURCE"
      - name: Build
        # With the commit's date and no clock times, the files change only when the inputs do.
        run: |
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
          export SOURCE_DATE_EPOCH
          reportgen build --no-timings --out output/ci
      - uses: actions/upload-artifact@v6
        with:
          name: report
          path: output/ci
          if-no-files-found: error
