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
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npx -y deno@2.9.6 task build
      - name: Publish to JSR
        run: npx -y deno@2.9.6 publish
      - name: Publish to npm, skipping what an earlier attempt published
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./dist/*.tgz; do
            id=$(tar -xzOf "$tarball" package/package.json | jq -r '.name + "@" + .version')
            npm view "$id" version >/dev/null 2>&1 || npm publish "$tarball" --access public
          done
