name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # Both registries take this job's identity in place of a token.
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Trusted publishing needs npm 11.5.1 or later, which Node 24 has.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          check-latest: true
          package-manager-cache: false
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - name: Check that package.json names this repository, as provenance demands
        run: test "$(jq -r .repository.url package.json)" = "git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run build
      - name: Publish to JSR
        run: npx -y deno@2.9.6 publish
      - name: Publish to npm, skipping what is there already
        run: |
          for tarball in ./dist/*.tgz; do
            id=$(tar -xzOf "$tarball" package/package.json | jq -r '.name + "@" + .version')
            npm view "$id" version >/dev/null 2>&1 || npm publish "$tarball" --access public --provenance
          done
