# Linted, but not yet run on GitHub.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    env:
      HOOKKIT_STD: jsr
      HOOKKIT_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: The tag names the version in deno.json
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: deno publish --dry-run
      - run: deno task release
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - run: deno publish
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # The platforms go first, since @hookkit/cli depends on them.
      - run: for file in dist/npm/hookkit-cli-*.tgz dist/npm/hookkit-cli.tgz; do npm publish "./$file" --access public; done
