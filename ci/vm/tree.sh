# shellcheck shell=bash
# Debian arm64 trees, made without root, binfmt or a chroot. Needs ci/lib/setup.sh.

# arm64_tree FOLDER PACKAGE...: unpacks the packages and what they depend on, from this machine's own
# mirror. It does nothing if that has been done.
arm64_tree() {
    local tree=$1 mirror link
    shift

    [[ $(cat "$tree.stamp" 2>/dev/null) == "$*" ]] && return
    install_packages mmdebstrap
    # shellcheck disable=SC2016 # the field is apt's
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' \
        'Identifier: Packages' | sort -u | head -n 1)
    if [[ -z $mirror ]]; then
        echo "apt knows no mirror of Debian 12. Run this on Debian 12, after apt-get update." >&2
        exit 1
    fi
    echo "Unpacking Debian arm64 packages into $tree" >&2
    rm -rf "$tree" "$tree.stamp"
    mkdir -p "$tree"
    mmdebstrap --quiet --mode=chrootless --variant=extract --architectures=arm64 --include="$*" \
        bookworm "$tree" "deb $mirror bookworm main"
    # An absolute link would lead the linker to this machine's own files.
    find "$tree" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
        ln -sfnr "$tree$(readlink "$link")" "$link"
    done
    echo "$*" >"$tree.stamp"
}
