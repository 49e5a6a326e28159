# A tag such as v0.1.0 builds every form of Lamina, tries each, and drafts a release. A run by hand drafts nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: .ci/run
      - run: npm run test:install
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: lamina-*.tgz
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      # Each runner packages for its own system and processor, so that it can run the result.
      matrix:
        include:
          - { os: windows-2025, command: dist/win-unpacked/resources/bin/lamina.cmd }
          - { os: macos-15, command: dist/mac-arm64/Lamina.app/Contents/Resources/bin/lamina }
          - { os: macos-15-intel, command: dist/mac/Lamina.app/Contents/Resources/bin/lamina }
          - { os: ubuntu-24.04, command: /usr/bin/lamina }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - name: Package, and sign where there is a certificate
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WINDOWS_CERTIFICATE }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          # An empty value would be taken for a certificate's path.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK
          # With no certificate, macOS still needs a signature that matches the files.
          if [ "$RUNNER_OS" = macOS ] && [ -z "$CSC_LINK" ]; then set -- -c.mac.identity=-; fi
          npm run package -- "$@"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y ./dist/*.deb
      - name: Run jobs with the app's own command
        run: node scripts/package/check-command.ts ${{ matrix.command }}
      - name: Drive the window
        if: runner.os == 'Linux'
        run: |
          node node_modules/electron/install.js
          xvfb-run -a -s '-screen 0 1600x1000x24' npx playwright test --project desktop
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/lamina-*
            !dist/*.blockmap
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [npm, desktop]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum lamina-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" lamina-* SHA256SUMS --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
