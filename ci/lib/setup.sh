# shellcheck shell=bash
# The set-up that the scripts in ci/ share. Source it from the root of the checkout. Each step does
# nothing if it has been done.

cellcheck_home=${CELLCHECK_HOME:-$PWD/.cellcheck}

# install_packages NAME...: the Debian packages that are missing, through sudo only if need be.
install_packages() {
    local missing=() package as_root=()

    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so these packages or their like must be there already: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# What it takes to build cellcheck and run its kernels.
set_up() {
    install_packages ca-certificates cmake gcc libc6-dev ninja-build pkg-config protobuf-c-compiler \
        libcurl4-openssl-dev libevent-dev libjansson-dev libnghttp2-dev libpcre2-dev libprotobuf-c-dev \
        libssl-dev libyaml-dev libzmq3-dev procps python3 python3-venv zlib1g-dev
    fixtures/runtimes/install-venv fixtures/runtimes/kernels.txt "$cellcheck_home/kernels"
}

# make_packages BUILD: the .deb, the tarball and the wheel, in build-packages.
make_packages() {
    install_packages patchelf python3-wheel
    cpack --config "$1/CPackConfig.cmake" -B build-packages
    packaging/make_wheel.py "$1" build-packages
}

# The linters, and what only the tests need.
set_up_tools() {
    install_packages clang-format clang-tidy git libc-ares2 libcmocka-dev nghttp2-client openssl patchelf \
        python3-ipykernel python3-wheel r-cran-irkernel shellcheck tinyproxy-bin
    fixtures/runtimes/install-venv ci/tools/python.txt "$cellcheck_home/tools"
    # Only unpacked, since installing it would start a service.
    [[ -x $cellcheck_home/nghttpx/usr/sbin/nghttpx ]] || (
        mkdir -p "$cellcheck_home/nghttpx"
        cd "$cellcheck_home/nghttpx" || exit
        apt-get download -qq -o APT::Sandbox::User="$(id -un)" nghttp2-proxy
        dpkg-deb --extract ./*.deb .
    )
}

# build PRESET
build() {
    cmake --preset "$1" --log-level=WARNING >/dev/null
    cmake --build --preset "$1" -- --quiet
}
