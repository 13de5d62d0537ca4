name: gander
description: Checks, vets or lints Go code, and annotates the pull request

inputs:
  args:
    description: The command and its arguments, separated by spaces. If it is empty, gander is only installed.
    default: check
  working-directory:
    description: Where gander runs
    default: .
  version:
    description: The release to install, such as 1.2.3. The default is the version of this action's own commit.
  sha256:
    description: The checksum that the archive must have. The default is the one that the release lists.
  cache:
    description: Whether to keep gander's cache between runs
    default: "true"

runs:
  using: composite
  steps:
    - name: Install gander
      id: install
      shell: bash
      env:
        # The first is empty where a workflow of this very repository uses the action by its path.
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
      run: bash "$GITHUB_ACTION_PATH/.github/install.sh"

    - name: Restore the cache
      id: restore
      if: inputs.cache == 'true' && inputs.args != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/gander-cache
        key: ${{ steps.install.outputs.name }}-${{ github.job }}-${{ github.sha }}
        restore-keys: ${{ steps.install.outputs.name }}-${{ github.job }}-

    - name: Run gander
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        GANDER_CACHE: ${{ runner.temp }}/gander-cache
      run: |
        read -r -d '' -a words <<< "$ARGS" || true
        case "${words[0]}" in
          check | vet | lint) gander "${words[0]}" --format=github "${words[@]:1}" ;;
          *) gander "${words[@]}" ;;
        esac

    # Also after errors, since the next run is then soon to come.
    - name: Save the cache
      if: always() && steps.restore.outcome == 'success' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/gander-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
