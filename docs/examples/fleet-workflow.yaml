# For .github/workflows/ in the repository that holds the folder fleet/.
name: Fleet
on:
  pull_request: { paths: ['fleet/**'] }
  push: { branches: [main], paths: ['fleet/**'] }
env:
  ATOLL_URL: https://portal.example.com
  ATOLL_TOKEN: ${{ secrets.ATOLL_TOKEN }}
jobs:
  diff:
    if: github.event_name == 'pull_request'
    runs-on: self-hosted # with atollctl, and in reach of the portal
    permissions: { contents: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v5
      - env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          code=0
          atollctl diff -f fleet --prune --source fleet > diff.txt 2>&1 || code=$?
          [ $code != 0 ] || echo 'Nothing changes.' >> diff.txt
          { echo '````````diff'; head -c 60000 diff.txt; echo '````````'; } > comment.md
          gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
          [ $code -le 1 ] || exit $code
  apply:
    if: github.event_name == 'push'
    runs-on: self-hosted
    permissions: { contents: read }
    concurrency: fleet
    steps:
      - uses: actions/checkout@v5
      - run: atollctl apply -f fleet --prune --source fleet --yes --wait
