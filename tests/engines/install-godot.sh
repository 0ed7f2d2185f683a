#!/bin/sh
# Unpacks Godot 4 with its libraries and software drivers from Debian unstable into a folder, and
# writes FOLDER/godot to start it. apt keeps its lists there too, so the system is left as it was.
# Usage: install-godot.sh FOLDER
set -eu

mkdir -p "$1/lists/partial" "$1/cache/archives/partial"
cd "$1"
# shellcheck disable=SC2016 # for apt to expand
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[ -n "$mirror" ] || {
    echo "apt knows no Debian mirror: set GODOT to a Godot 4 of your own" >&2
    exit 1
}
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
: >status

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status="$PWD/status" \
        -o Dir::Cache="$PWD/cache" "$@"
}

private_apt update
private_apt install --yes --download-only --no-install-recommends godot libgl1 libgl1-mesa-dri \
    mesa-vulkan-drivers
for package in cache/archives/*.deb; do
    dpkg --extract "$package" root
done
rm -r cache lists

libraries=$(dirname root/usr/lib/*/libGL.so.1)
sed "s|\"[^\"]*libvulkan_lvp|\"$PWD/$libraries/libvulkan_lvp|" root/usr/share/vulkan/icd.d/lvp_icd*.json >vulkan.json
cat >godot <<END
#!/bin/sh
export LIBGL_DRIVERS_PATH="$PWD/$libraries/dri" VK_DRIVER_FILES="$PWD/vulkan.json"
exec "$PWD/$libraries"/ld-linux*.so.? --library-path "$PWD/$libraries:$PWD/$libraries/pulseaudio" \\
    "$PWD/root/usr/bin/godot" "\$@"
END
chmod +x godot
