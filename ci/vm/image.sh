# shellcheck shell=bash
# The virtual machine's kernel, initrd and disks. Needs ci/vm/tree.sh.

# The pinned kernels' aarch64 wheels, laid out as a virtual environment of the guest's Python. That is
# this machine's version too, so its pip and compiler serve.
add_kernels() {
    local venv=$1/opt/cellcheck/kernels lock=fixtures/runtimes/kernels.txt platforms=(--platform manylinux2014_aarch64) glibc
    local packages=$venv/lib/python3.11/site-packages python=${cellcheck_home:?}/kernels/bin/python

    cmp -s "$lock" "$venv/stamp" && return
    echo "Installing the kernels for aarch64" >&2
    for glibc in {17..36}; do
        platforms+=(--platform "manylinux_2_${glibc}_aarch64")
    done
    rm -rf "$venv"
    "$python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore --require-hashes \
        --no-deps --only-binary :all: "${platforms[@]}" --no-compile --target "$packages" --requirement "$lock"
    mkdir "$venv/bin"
    mv "$packages/bin/deno" "$venv/bin"
    ln -s /usr/bin/python3 "$venv/bin/python3"
    ln -s python3 "$venv/bin/python"
    echo 'home = /usr/bin' >"$venv/pyvenv.cfg"
    "$python" -m compileall -qq -j 0 -x '/tests/' -s "$1" -p / "$1/usr/lib/python3.11" "$packages"
    cp "$lock" "$venv/stamp"
}

# What the packages' own scripts would have done, and the guest's programs.
set_up_guest() {
    local root=$1

    cat "$root/usr/share/base-passwd/passwd.master" - >"$root/etc/passwd" <<<'user:*:1000:1000::/home/user:/bin/bash'
    cat "$root/usr/share/base-passwd/group.master" - >"$root/etc/group" <<<'user:*:1000:'
    echo '127.0.0.1 localhost vm' >"$root/etc/hosts"
    rm -f "$root/etc/resolv.conf" "$root/etc/hostname"
    ln -sf mawk "$root/usr/bin/awk"
    install -m 755 ci/vm/init ci/vm/wake.py "$root"
}

# Debian's kernel has virtio as modules, which an initrd loads in the order of their names.
make_initrd() {
    local root=$1 folder order=0 module

    folder=$(mktemp -d)
    mkdir "$folder/dev" "$folder/root"
    cp "$root/bin/busybox" "$folder"
    install -m 755 ci/vm/initrd-init "$folder/init"
    for module in virtio virtio_ring virtio_mmio virtio_blk failover net_failover virtio_net virtio-rng; do
        find "$root/lib/modules" -name "$module.ko" -exec cp {} "$folder/$((order++)).ko" \;
    done
    (cd "$folder" && find . | cpio --create --format newc --owner 0:0 --quiet) >"$2"
    rm -rf "$folder"
}

# make_disk TREE BUILD IMAGE FILE: the tree, with cellcheck installed and only that image's kernels.
make_disk() {
    local root=$1.$3

    rm -rf "$root" "$4"
    cp -al "$1" "$root"
    cmake --install "$2" --prefix "$root/usr" --strip >/dev/null
    "$cellcheck_home/kernels/bin/python" -m compileall -qq -s "$root" -p / "$root/usr/share/cellcheck"
    [[ $3 == poly ]] || rm "$root/opt/cellcheck/kernels/bin/deno"
    echo "$3" >"$root/etc/cellcheck-image"
    /sbin/mke2fs -q -t ext4 -E root_owner=0:0 -d "$root" "$4" 3G >/dev/null
    rm -rf "$root"
}

# make_images BUILD TREE FOLDER
make_images() {
    local root=$2 folder=$3 libraries

    mapfile -t libraries < <(sed '/^#/d; s/ .*//' packaging/libraries.txt)
    arm64_tree "$root" "${libraries[@]}" base-files base-passwd bash busybox-static coreutils dash findutils \
        grep libc-bin linux-image-cloud-arm64 mawk procps python3 sed util-linux
    add_kernels "$root"
    set_up_guest "$root"
    mkdir -p "$folder"
    cp "$root"/boot/vmlinuz-* "$folder/vmlinuz"
    make_initrd "$root" "$folder/initrd"
    make_disk "$root" "$1" base "$folder/base.img"
    make_disk "$root" "$1" poly "$folder/poly.img"
}
