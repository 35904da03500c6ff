# shellcheck shell=bash
# Prints the path of VisualVM's heap library. It comes from Debian's visualvm, which is only unpacked: the program
# needs a desktop.
set -euo pipefail
peer=${XDG_CACHE_HOME:-$HOME/.cache}/regionscope/visualvm
library=$peer/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar
if [[ ! -f $library ]]; then
    mkdir -p "$peer"
    (cd "$peer" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download visualvm &&
        dpkg-deb -x visualvm_*.deb . && rm visualvm_*.deb) >&2
fi
echo "$library"
