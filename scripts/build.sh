#!/usr/bin/env bash
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build_product
say "built $build/bin/regionscope and $build/lib/libregionscope.so"
